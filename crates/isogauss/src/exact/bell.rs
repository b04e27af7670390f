//! The ideal law: probabilities and tails, as intervals.

use std::iter::from_fn;

use isogauss_core::fold::Fold;

use super::{Domain, Real};

/// 2·ln 2 = 1.3863…, rounded up. Seeded streams depend on this very value.
const TWO_LN_2: f64 = 1.39;
/// Past this many deviations a weight is below exp(−27²/2) < 2^−525, beyond the precision of a
/// [`Real`].
const NEGLIGIBLE: f64 = 27.0;
/// The most probabilities that are added up for the mass of a domain.
const MAX_TERMS: i128 = 1 << 20;

/// The t from which exp(−t²/2) ≤ 2^−`bits`. It is the same on every platform.
pub fn deviations(bits: u32) -> f64 {
    (TWO_LN_2 * f64::from(bits)).sqrt()
}

/// The discrete Gaussian on offsets from the origin: P(x) ∝ exp(−(x − shift)²/2σ²) for x in its
/// domain, and 0 for any other.
#[derive(Clone, Debug)]
pub struct Bell {
    variance: Real,
    /// The centre less the origin, in [−½, ½).
    shift: Real,
    fold: Fold,
    domain: Domain,
    /// −1/2σ².
    rate: Real,
    /// One over the sum of the weights in the domain.
    scale: Real,
}

impl Bell {
    /// A bell on all the integers. `fold` must describe `shift`.
    pub fn new(variance: Real, shift: Real, fold: Fold) -> Self {
        let rate = -(variance.recip() >> 1);
        let mut bell = Self {
            variance,
            shift,
            fold,
            domain: Domain::ALL,
            rate,
            scale: Real::from(1),
        };
        let total = if bell.sigma() >= 5.0 {
            // By Poisson summation the total is σ√(2π), times a factor within `ripple` of 1.
            let factor = Real::from(1).give_or_take(&Self::ripple(&bell.variance));
            ((&bell.variance * Real::pi()) << 1).sqrt() * factor
        } else {
            let ranks = ((NEGLIGIBLE * bell.sigma()) as u32 + 2) << u32::from(!bell.is_symmetric());
            let head: Real = bell.ranked_uncapped().take(ranks as usize).sum();
            head.give_or_take(&bell.tail_after(ranks))
        };
        bell.scale = total.recip();
        bell
    }

    /// The bell with this variance parameter around zero.
    pub fn centered(variance: Real) -> Self {
        Self::new(variance, Real::from(0), Fold::Whole)
    }

    /// The bell with this centre and another variance parameter.
    pub fn with_variance(&self, variance: Real) -> Self {
        Self::new(variance, self.shift.clone(), self.fold)
    }

    /// This bell, which is on all the integers, conditioned on a `domain` of offsets. `None` if that
    /// has too many values to add up, or less than 2^−64 of the mass.
    pub fn on(&self, domain: Domain) -> Option<Self> {
        assert!(self.domain.is_all());
        let mut bell = self.clone();
        bell.domain = domain;
        if domain.is_all() {
            return Some(bell);
        }
        let reach = (NEGLIGIBLE * self.sigma()) as i128 + 2;
        let (low, high) = domain.clip((-reach, reach));
        let count = Some(high.saturating_sub(low) + 1).filter(|n| (1..=MAX_TERMS).contains(n))?;
        let head: Real = bell.ascending(low).take(count as usize).sum();
        let mass = head.give_or_take(&bell.tail_outside(-reach, reach));
        Real::pow2(-64).surely_at_most(&mass).then_some(())?;
        bell.scale = &self.scale / mass;
        // A rank may stand for two mirrored offsets only if the domain holds both or neither.
        let ends = domain.clip((-i128::MAX, i128::MAX));
        let mirror = -i128::from(self.fold == Fold::Half);
        let even = ends.0.checked_add(ends.1) == Some(mirror)
            && (mirror - domain.residue).rem_euclid(domain.step) == domain.residue;
        bell.fold = match self.fold {
            Fold::Whole if !even => Fold::Above,
            Fold::Half if !even => Fold::Below,
            fold => fold,
        };
        Some(bell)
    }

    /// The offsets that it may take.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The ranks that one deviation of `sigma` takes at this centre: σ if the ranks are mirrored,
    /// and otherwise 2σ.
    pub fn spread(&self, sigma: f64) -> f64 {
        sigma * if self.is_symmetric() { 1.0 } else { 2.0 }
    }

    /// A bound on 2·Σ_{j≥1} exp(−2π²·variance·j²): how far the total weight of a bell moves with
    /// its centre, relatively.
    pub fn ripple(variance: &Real) -> Real {
        let q = (-((Real::pi().pow(2) * variance) << 1)).exp();
        (&q / (Real::from(1) - q.pow(3))) << 1
    }

    /// The variance parameter σ².
    pub fn variance(&self) -> &Real {
        &self.variance
    }

    /// σ, rounded, for planning. It is the same on every platform.
    pub fn sigma(&self) -> f64 {
        self.variance.to_f64().sqrt()
    }

    /// The centre less the origin.
    pub fn shift(&self) -> &Real {
        &self.shift
    }

    /// How ranks map to offsets.
    pub fn fold(&self) -> Fold {
        self.fold
    }

    /// Whether a rank stands for two mirrored offsets.
    pub fn is_symmetric(&self) -> bool {
        matches!(self.fold, Fold::Whole | Fold::Half)
    }

    /// The probability of the point at `distance` from the centre, and the ratio to it of the next
    /// point outwards.
    fn point(&self, distance: &Real) -> (Real, Real) {
        let probability = (distance.abs().pow(2) * &self.rate).exp() * &self.scale;
        let ratio = (((distance.clone() << 1) + Real::from(1)) * &self.rate).exp();
        (probability, ratio)
    }

    /// The probabilities of the points at `distance`, `distance` + 1, … from the centre, by
    /// Saarinen's recurrence: two multiplications each.
    fn outwards(&self, distance: &Real) -> impl Iterator<Item = Real> + use<> {
        let (mut probability, mut ratio) = self.point(distance);
        let step = (self.rate.clone() << 1).exp();
        from_fn(move || {
            let next = &probability * &ratio;
            ratio = &ratio * &step;
            Some(std::mem::replace(&mut probability, next))
        })
    }

    /// The probabilities of the offsets `first`, `first` + 1, ….
    pub fn ascending(&self, first: i128) -> impl Iterator<Item = Real> + use<> {
        let all = self.outwards(&(Real::from(first) - &self.shift));
        self.within((first..).zip(all))
    }

    /// The probabilities of these offsets, with zero for any that the domain lacks.
    fn within<I: Iterator<Item = (i128, Real)>>(
        &self,
        all: I,
    ) -> impl Iterator<Item = Real> + use<I> {
        let (domain, zero) = (self.domain, || Real::from(0));
        all.map(move |(x, p)| if domain.contains(x) { p } else { zero() })
    }

    /// The probabilities of the ranks 0, 1, 2, ….
    pub fn ranked(&self) -> impl Iterator<Item = Real> + use<> {
        // The cap keeps a certain outcome's rounding error from hiding a tail that is far smaller.
        let (fold, one) = (self.fold, Real::from(1));
        let offsets = (0..).map(move |rank| fold.offset(rank, 0).into());
        self.within(offsets.zip(self.ranked_uncapped().map(move |p| p.min(&one))))
    }

    fn ranked_uncapped(&self) -> impl Iterator<Item = Real> + use<> {
        // Not `abs`: a shift too near zero to tell its sign may lie on the other side.
        let (fold, distance) = match self.fold {
            Fold::Whole | Fold::Above => (self.fold, self.shift.clone()),
            Fold::Half | Fold::Below => (self.fold, -&self.shift),
        };
        // Even ranks lie on the origin's side of the centre, and odd ranks on the other.
        let mut near = self.outwards(&distance);
        let mut far = (!self.is_symmetric()).then(|| self.outwards(&(Real::from(1) - distance)));
        (0u64..).map_while(move |rank| {
            Some(match &mut far {
                Some(far) if rank % 2 == 1 => far.next()?,
                Some(_) => near.next()?,
                None if rank == 0 && fold == Fold::Whole => near.next()?,
                None => near.next()? << 1,
            })
        })
    }

    /// A bound on the mass outside `low..=high`, a range that holds the origin.
    pub fn tail_outside(&self, low: i128, high: i128) -> Real {
        debug_assert!(low <= 0 && 0 <= high);
        // Ratios shrink outwards, so each side is below a geometric series. A step only removes terms.
        let side = |distance: Real| {
            let (probability, ratio) = self.point(&distance);
            probability / (Real::from(1) - ratio)
        };
        // Each side starts at the next offset that has the domain's residue.
        let (one, Domain { step, residue, .. }) = (Real::from(1), self.domain);
        let gap = |difference: i128| (difference - 1).rem_euclid(step) + 1;
        let (up, down) = (
            gap(residue - high.rem_euclid(step)),
            gap(low.rem_euclid(step) - residue),
        );
        let above = side(Real::from(high) + Real::from(up) - &self.shift);
        let mirrored = self.is_symmetric() && low + high == -i128::from(self.fold == Fold::Half);
        let below = if mirrored {
            above.clone()
        } else {
            side(&self.shift - Real::from(low) + Real::from(down))
        };
        let past_max = self
            .domain
            .max
            .is_none_or(|max| high <= max.saturating_sub(up));
        let past_min = self
            .domain
            .min
            .is_none_or(|min| min.saturating_add(down) <= low);
        let sides = [past_max.then_some(above), past_min.then_some(below)];
        sides.into_iter().flatten().sum::<Real>().min(&one)
    }

    /// A bound on the mass outside the first `ranks` ranks.
    pub fn tail_after(&self, ranks: u32) -> Real {
        let (low, high) = self.fold.support(ranks);
        self.tail_outside(low.into(), high.into())
    }

    /// The fewest ranks that leave at most 2^−`bits` outside, if that is at most `limit`.
    pub fn ranks_for(&self, bits: u32, limit: u32) -> Option<u32> {
        let enough = |ranks| {
            self.tail_after(ranks)
                .surely_at_most(&Real::pow2(-i64::from(bits)))
        };
        // The two tails past t deviations weigh about 2·exp(−t²/2) at most. `enough` is the proof.
        let reach = self.sigma() * deviations(bits + 2) + 2.0;
        let (mut low, mut high) = (0, limit.min((2.0 * reach) as u32));
        if !enough(high) {
            return None;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if enough(middle) { &mut high } else { &mut low }) = middle;
        }
        Some(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_enclose_a_shift_of_unknown_sign() {
        let bell = |shift| Bell::new(Real::from(30), shift, Fold::Above);
        let vague = bell(Real::from(0).give_or_take(&Real::pow2(-20)));
        let truth = bell(-Real::pow2(-21));
        // Ranks 1 and 2 are the offsets 1 and −1.
        for (bound, offset) in vague.ranked().skip(1).zip([1, -1]) {
            let exact = truth.ascending(offset).next().unwrap();
            assert!(!bound.surely_at_most(&exact) && !exact.surely_at_most(&bound));
        }
    }
}
