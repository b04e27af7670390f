//! Vectors from a Gaussian over a lattice.

mod frame;
mod outcome;
mod sums;

use std::fmt;
use std::sync::Arc;

use isogauss::internal::{widen, with_defaults, wrapped};
use isogauss::{Error, Sample};
use ndarray::{Array2, ArrayView2, s};

use crate::finding::{RATE, check_rate};
use crate::report::Report;
use crate::score::{hash, score};
use frame::{Frame, SMOOTH};
use outcome::{Terms, assess};
use sums::{MAX_MATRIX, Sums};

const MAX_DIMENSION: usize = 1 << 16;
/// About this many coordinates are gathered before they are multiplied.
const BATCH: usize = 1 << 19;

/// The settings of a [`VectorChecker`]. Give either `sigma` or `covariance`.
#[derive(Clone, Debug)]
#[must_use]
pub struct VectorCheckerBuilder {
    dimension: usize,
    sigma: Option<f64>,
    covariance: Option<Vec<Vec<f64>>>,
    basis: Option<Vec<Vec<f64>>>,
    center: Vec<f64>,
    rate: f64,
}

impl VectorCheckerBuilder {
    /// A spherical law, with this σ in every direction, from 0.01 to 2^120.
    pub fn sigma(mut self, sigma: f64) -> Self {
        self.sigma = Some(sigma);
        self
    }

    /// A law with this positive definite covariance, row by row.
    pub fn covariance(mut self, rows: &[impl AsRef<[f64]>]) -> Self {
        self.covariance = Some(rows.iter().map(|row| row.as_ref().to_vec()).collect());
        self
    }

    /// Tests along the Gram-Schmidt directions of this basis, given row by row. With fewer rows than
    /// columns, the law lies in their span. Vectors may come from any cosets of its lattice.
    pub fn basis(mut self, rows: &[impl AsRef<[f64]>]) -> Self {
        self.basis = Some(rows.iter().map(|row| row.as_ref().to_vec()).collect());
        self
    }

    /// The centre: one value for each coordinate, or one for all. By default it is zero.
    pub fn center(mut self, center: &[f64]) -> Self {
        self.center = center.to_vec();
        self
    }

    /// As [`CheckerBuilder::false_alarm_rate`](crate::CheckerBuilder::false_alarm_rate).
    pub fn false_alarm_rate(mut self, rate: f64) -> Self {
        self.rate = rate;
        self
    }

    /// A checker with no vectors yet.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the sizes disagree, or the law is so narrow for the basis that
    /// its moments are not known.
    pub fn build(&self) -> Result<VectorChecker, Error> {
        with_defaults(|| {
            let dimension = self.dimension;
            check_rate(self.rate)?;
            if !(1..=MAX_DIMENSION).contains(&dimension) {
                return Err(Error::invalid(format!(
                    "the dimension is {dimension}; give 1 to 65,536"
                )));
            }
            let basis = self.matrix("basis", &self.basis, 1)?;
            let covariance = self.matrix("covariance", &self.covariance, dimension)?;
            let (frame, scale) = match (self.sigma, covariance) {
                (Some(sigma), None) if (0.01..=(1u128 << 120) as f64).contains(&sigma) => {
                    (Frame::spherical(sigma, dimension, basis.as_ref())?, sigma)
                }
                (Some(sigma), None) => {
                    return Err(Error::invalid(format!(
                        "sigma is {sigma:?}; give one from 0.01 to 2^120"
                    )));
                }
                (None, Some(matrix)) => {
                    let widest = matrix.diag().fold(0.0, |most, &entry| entry.max(most));
                    (
                        Frame::with_covariance(&matrix, basis.as_ref())?,
                        widest.sqrt(),
                    )
                }
                _ => return Err(Error::invalid("give either a width or a covariance")),
            };
            if ![1, dimension].contains(&self.center.len()) {
                return Err(Error::invalid(format!(
                    "the centre has {} coordinates, but the vectors have {dimension}",
                    self.center.len()
                )));
            }
            // Farther out, a double may be off the true centre by more than a check can miss.
            if let Some(far) = self
                .center
                .iter()
                .find(|c| !(0.0..=1e11 * scale).contains(&c.abs()))
            {
                return Err(Error::invalid(format!(
                    "the centre {far:?} is not within 1e11 widths of zero; subtract its whole part from it and from the vectors"
                )));
            }
            let center = self.center.iter().cycle().take(dimension);
            Ok(VectorChecker {
                terms: Terms {
                    rate: self.rate,
                    dimension,
                    sigma: self.sigma,
                    scale,
                    basis: basis.is_some(),
                    narrowest: frame.widths.iter().copied().fold(f64::INFINITY, f64::min),
                },
                center: center.map(|c| (c.round() as i128, c - c.round())).collect(),
                sums: Sums::new(frame.widths.len()),
                frame: Arc::new(frame),
                waiting: Vec::new(),
                plane: None,
                past: 0,
            })
        })
    }

    fn matrix(
        &self,
        name: &str,
        rows: &Option<Vec<Vec<f64>>>,
        least: usize,
    ) -> Result<Option<Array2<f64>>, Error> {
        let (Some(rows), columns) = (rows, self.dimension) else {
            return Ok(None);
        };
        let even = rows.iter().all(|row| row.len() == columns);
        let why = match Array2::from_shape_vec((rows.len(), columns), rows.concat()) {
            _ if columns > MAX_MATRIX => {
                "has more than 4,096 columns, which is the limit".to_owned()
            }
            _ if rows
                .iter()
                .flatten()
                .any(|x| !(0.0..1e100).contains(&x.abs())) =>
            {
                "has an entry that is not a number below 1e100".to_owned()
            }
            Ok(matrix) if even && (least..=columns).contains(&rows.len()) => {
                return Ok(Some(matrix));
            }
            _ if least == columns => format!(
                "must have {columns} rows of {columns}, as the vectors have {columns} coordinates"
            ),
            _ => format!(
                "must have 1 to {columns} rows, each of {columns} coordinates as the vectors are"
            ),
        };
        Err(Error::invalid(format!("the {name} {why}")))
    }
}

/// Tests vectors against a spherical Gaussian or one with a given covariance, by their mean,
/// covariance and norm. Its memory grows with the square of the dimension, and not with the count.
///
/// ```
/// let mut checker = isogauss_check::VectorChecker::builder(2)
///     .sigma(5.0)
///     .basis(&[[3.0, 1.0], [1.0, 2.0]])
///     .build()?;
/// checker.push(&[4, 3, -2, 1])?;
/// println!("{}", checker.report());
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone)]
pub struct VectorChecker {
    terms: Terms,
    frame: Arc<Frame>,
    /// Each coordinate's whole part and the rest.
    center: Vec<(i128, f64)>,
    /// Vectors less the centre, which are not yet in the sums.
    waiting: Vec<f64>,
    sums: Sums,
    /// The first vector's place along the probe.
    plane: Option<f64>,
    /// A hash of the vectors so far, if any direction is narrow.
    past: u64,
}

impl VectorChecker {
    /// Starts on a checker of vectors with this many coordinates, at most 65,536.
    pub fn builder(dimension: usize) -> VectorCheckerBuilder {
        VectorCheckerBuilder {
            dimension,
            sigma: None,
            covariance: None,
            basis: None,
            center: vec![0.0],
            rate: RATE,
        }
    }

    /// Takes more vectors, one after another in the order drawn. How they are split into calls
    /// changes nothing.
    ///
    /// # Errors
    ///
    /// If the slice is not a whole number of vectors, or a value is a `u128` of 2^127 or more. None
    /// of it is then taken.
    pub fn push<T: Sample>(&mut self, vectors: &[T]) -> Result<(), Error> {
        with_defaults(|| {
            let dimension = self.terms.dimension;
            if !vectors.len().is_multiple_of(dimension) {
                return Err(Error::invalid(format!(
                    "{} values do not make whole vectors of {dimension} coordinates",
                    vectors.len()
                )));
            }
            if vectors.iter().copied().map(widen).any(wrapped::<T>) {
                return Err(Error::invalid(
                    "a coordinate is too large: it must fit in 128 signed bits",
                ));
            }
            for vector in vectors.chunks(dimension) {
                let gaps = vector.iter().zip(&self.center).map(|(&x, (whole, rest))| {
                    let gap = widen(x).saturating_sub(*whole);
                    // The processor converts 64 bits itself, and far faster.
                    i64::try_from(gap).map_or_else(|_| gap as f64, |gap| gap as f64) - rest
                });
                self.waiting.extend(gaps);
                if self.waiting.len() >= BATCH {
                    self.flush();
                }
            }
            Ok(())
        })
    }

    fn flush(&mut self) {
        let (dimension, Frame { map, widths, probe }) = (self.terms.dimension, &*self.frame);
        let shape = (self.waiting.len() / dimension, dimension);
        let gaps = ArrayView2::from_shape(shape, &self.waiting).expect("whole vectors are taken");
        let mut scores = match map {
            Some(map) => gaps.dot(&map.t()),
            None => &gaps / widths[0],
        };
        let rank = widths.len();
        for row in scores.rows().into_iter().filter(|_| *probe) {
            let gap = row[rank] - *self.plane.get_or_insert(row[rank]);
            let slack = 1e-6 * (row.dot(&row) + rank as f64).sqrt();
            self.sums.off_span += u64::from(gap.abs() > slack);
        }
        self.sums.varied += (shape.0 * rank) as f64;
        let narrow = Vec::from_iter((0..rank).filter(|&at| widths[at] < SMOOTH));
        let rows = scores.rows_mut().into_iter().zip(gaps.rows());
        for (mut row, gaps) in rows.filter(|_| !narrow.is_empty()) {
            for &at in &narrow {
                let chance;
                let past = self.past.wrapping_add(at as u64);
                (row[at], chance) = score(row[at] * widths[at], widths[at], past);
                self.sums.varied -= chance;
            }
            self.past = gaps.fold(self.past, |past, gap| hash(past ^ gap.to_bits()));
        }
        self.sums.add(scores.slice(s![.., ..rank]));
        self.waiting.clear();
    }

    /// The number of vectors so far.
    pub fn count(&self) -> u64 {
        self.sums.count as u64 + (self.waiting.len() / self.terms.dimension) as u64
    }

    /// Tests the vectors so far. The false-alarm rate holds for one report, at a count chosen in
    /// advance.
    pub fn report(&self) -> Report {
        with_defaults(|| {
            let mut whole = self.clone();
            whole.flush();
            assess(&whole.terms, &whole.sums)
        })
    }
}

impl fmt::Debug for VectorChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VectorChecker")
            .field("terms", &self.terms)
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
