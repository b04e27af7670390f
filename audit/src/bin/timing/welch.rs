//! Welch's t-test on times, of which interruptions make a few very long.

/// A class, and a time in nanoseconds.
pub type Measurement = (bool, u32);

/// A test needs this many measurements of each class, so that t is close to normal.
pub const LEAST: usize = 500;
/// The shares of the quickest measurements that are tested.
const CROPS: [f64; 10] = [0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.97, 0.995, 1.0];

/// Running moments, by Welford's method.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, x: f64) {
        self.count += 1.0;
        let change = x - self.mean;
        self.mean += change / self.count;
        self.squares += change * (x - self.mean);
    }

    fn variance_of_mean(&self) -> f64 {
        self.squares / (self.count - 1.0) / self.count
    }
}

fn by_class(values: impl Iterator<Item = (bool, f64)>) -> [Moments; 2] {
    let mut both = [Moments::default(); 2];
    values.for_each(|(class, x)| both[usize::from(class)].add(x));
    both
}

/// |t|, if each class has enough values.
fn t([a, b]: [Moments; 2]) -> Option<f64> {
    let gap = (a.mean - b.mean).abs();
    let error = (a.variance_of_mean() + b.variance_of_mean()).sqrt();
    // A coarse clock can give a crop one value only.
    (a.count.min(b.count) >= LEAST as f64).then(|| if gap == 0.0 { 0.0 } else { gap / error })
}

/// The greatest |t| of the means and of the spreads, over every crop. Both classes share each
/// crop's limit and centre, so equal laws stay equal.
pub fn worst(measurements: &[Measurement]) -> Option<f64> {
    let mut times: Vec<u32> = measurements.iter().map(|m| m.1).collect();
    times.sort_unstable();
    let last = times.len().checked_sub(1)?;
    let tests = CROPS.iter().flat_map(|share| {
        let limit = times[(last as f64 * share) as usize];
        let kept = measurements.iter().filter(move |m| m.1 <= limit);
        let kept = kept.map(|&(class, time)| (class, f64::from(time)));
        let means = by_class(kept.clone());
        let [a, b] = means;
        let center = (a.mean * a.count + b.mean * b.count) / (a.count + b.count);
        let spread = |(class, x): (bool, f64)| (class, (x - center).abs());
        [t(means), t(by_class(kept.map(spread)))]
    });
    tests.flatten().max_by(f64::total_cmp)
}

/// How large a difference is: the gap between the classes' means in the quickest half, and the
/// median time.
pub fn gap(measurements: &[Measurement]) -> (f64, u32) {
    let mut times: Vec<u32> = measurements.iter().map(|m| m.1).collect();
    let median = *times.select_nth_unstable(measurements.len() / 2).1;
    let kept = measurements.iter().filter(|m| m.1 <= median);
    let [a, b] = by_class(kept.map(|&(class, time)| (class, time.into())));
    ((a.mean - b.mean).abs(), median)
}

#[cfg(test)]
mod tests {
    use isogauss_audit::seeded_bytes;

    use super::*;
    use crate::THRESHOLD;

    /// Times near 1000 with a deviation of 104, of which one in 256 is interrupted. `change` alters
    /// the noise of one class.
    fn times(seed: u64, change: fn(i32) -> i32) -> Vec<Measurement> {
        let time = |&[class, a, b, interrupt, length]: &[u8; 5]| {
            let (class, noise) = (class & 1 == 1, i32::from(a) - i32::from(b));
            let noise = if class { change(noise) } else { noise };
            let pause = i32::from(interrupt == 0) * 10_000 * i32::from(length);
            (class, (1000 + noise + pause) as u32)
        };
        let bytes = seeded_bytes(seed, 5 * 40_000);
        bytes.as_chunks().0.iter().map(time).collect()
    }

    fn moments(times: &[Measurement]) -> [Moments; 2] {
        by_class(times.iter().map(|&(class, time)| (class, time.into())))
    }

    #[test]
    fn t_follows_its_formula() {
        // The means are 1 and 4, and the sums of squares 1000 and 8000.
        let zeros = [(false, 0), (false, 2)].repeat(500);
        let ones = [(true, 2), (true, 6)].repeat(1000);
        let expected = 3.0 / (1.0 / 999.0 + 4.0 / 1999.0f64).sqrt();
        let found = t(moments(&[zeros, ones].concat())).unwrap();
        assert!((found - expected).abs() < 1e-9, "{found}");
    }

    #[test]
    fn the_gap_leaves_out_the_slower_half() {
        let times = [(false, 7), (true, 9), (true, 10), (false, 50), (true, 90)];
        assert_eq!(gap(&times), (2.5, 10));
    }

    #[test]
    fn equal_laws_pass() {
        for seed in 0..20 {
            let mut times = times(seed, |x| x);
            assert!(worst(&times).unwrap() < THRESHOLD);
            // The same on a coarse clock.
            times.iter_mut().for_each(|m| m.1 /= 200);
            assert!(worst(&times).unwrap() < THRESHOLD);
        }
    }

    /// They move each class's mean far more than the spread of the other times.
    #[test]
    fn a_few_huge_times_raise_no_alarm() {
        let mut times = times(0, |x| x);
        times.retain(|m| m.1 < 2000);
        times.extend([(true, 4_000_000); 2]);
        assert!(worst(&times).unwrap() < THRESHOLD);
    }

    #[test]
    fn cropping_finds_a_shift_that_interruptions_hide() {
        let times = times(0, |x| x + 10);
        assert!(t(moments(&times)).unwrap() < THRESHOLD);
        assert!(worst(&times).unwrap() > THRESHOLD);
    }

    #[test]
    fn a_wider_spread_is_found() {
        assert!(worst(&times(0, |x| x * 11 / 10)).unwrap() > THRESHOLD);
    }

    #[test]
    fn constant_times_are_compared_exactly() {
        let constant = |other| worst(&[(false, 7), (true, other)].repeat(LEAST));
        assert_eq!(constant(7), Some(0.0));
        assert_eq!(constant(8), Some(f64::INFINITY));
    }

    #[test]
    fn a_scarce_class_gives_no_verdict() {
        let mut times = vec![(false, 7); 10_000];
        times.extend([(true, 9); LEAST - 1]);
        assert_eq!(worst(&times), None);
        assert_eq!(worst(&[]), None);
    }
}
