//! What a file is checked against: one law, a law for each sample, or a law of vectors.

use std::io::Read;
use std::path::PathBuf;

use isogauss::internal::Domain;
use isogauss::{DiscreteGaussian, Error as LibraryError};
use isogauss_check::{Checker, Matrix, PerCallChecker, Reader, Report, VectorChecker};

use crate::args::{LawArgs, count};
use crate::error::{Error, Result};
use crate::files::Input;

/// The most rows or columns that the checker takes in a matrix.
const MAX_MATRIX: usize = 4096;

#[derive(clap::Args)]
#[group(id = "check")]
pub struct GoalArgs {
    /// The most often that a correct sampler may fail, 1e-9 to 0.1
    #[arg(
        long,
        value_name = "RATE",
        allow_hyphen_values = true,
        default_value = "0.001"
    )]
    false_alarm_rate: f64,
    /// Take the samples as residues modulo Q, from 2 to 2^128
    #[arg(long, value_name = "Q", allow_hyphen_values = true)]
    #[arg(value_parser = greatest_residue)]
    modulus: Option<u128>,
    /// The column that gives each sample's centre
    #[arg(long, alias = "centre-column", value_name = "NAME")]
    center_column: Option<String>,
    /// The column that gives each sample's sigma
    #[arg(long, value_name = "NAME")]
    sigma_column: Option<String>,
    /// Test each row as a vector; --center may then be X1,X2,...
    #[arg(long)]
    vectors: bool,
    /// Test vectors of N coordinates, cut from a file that has no rows
    #[arg(long, value_name = "N", value_parser = count::within::<usize>(1, 65_536))]
    dimension: Option<usize>,
    /// Test vectors along the Gram-Schmidt directions of this matrix's rows
    #[arg(long, value_name = "FILE")]
    basis: Option<PathBuf>,
    /// Test vectors against this covariance matrix, in place of a width
    #[arg(long, value_name = "FILE")]
    covariance: Option<PathBuf>,
    #[command(flatten)]
    law: LawArgs,
}

/// A `u128` holds this even for the modulus 2^128.
fn greatest_residue(modulus: &str) -> std::result::Result<u128, &'static str> {
    let greatest = count::parse(modulus, 1).filter(|&greatest| greatest > 0);
    greatest.ok_or("give a whole number from 2 to 2^128")
}

/// The report on a file, and the reader's notes.
type Outcome = std::result::Result<(Report, Vec<String>), LibraryError>;
/// A check whose arguments are known to be valid.
pub type Goal<'a> = Box<dyn FnOnce(Reader, &mut dyn Read) -> Outcome + 'a>;

impl GoalArgs {
    /// The check, and the files of matrices that it has read.
    pub fn goal(&self) -> Result<(Goal<'_>, Vec<Input>)> {
        let columns = self.center_column.is_some() || self.sigma_column.is_some();
        let matrices = self.basis.is_some() || self.covariance.is_some();
        if self.vectors || self.dimension.is_some() || matrices {
            if columns {
                return Err(Error::new(
                    "vectors share one law; leave out --center-column and --sigma-column",
                ));
            }
            return self.of_vectors();
        }
        let goal = if columns || self.law.widths().is_empty() {
            self.per_call()?
        } else {
            self.one_law()?
        };
        Ok((goal, Vec::new()))
    }

    /// A law's flags may be copied from `sample`, but a pass must not seem to vouch for a goal.
    pub fn note(&self) -> Option<String> {
        let note = "--security is not checked, as no samples could show it; use certify";
        self.law.goal.security.map(|_| note.into())
    }

    fn one_law(&self) -> Result<Goal<'_>> {
        let law = self.law.builder()?.law()?;
        // Above 2^127 the reader centres the residues, which undoes a reduction that wraps nothing.
        let wide = self.modulus.filter(|greatest| greatest >> 127 == 1);
        if wide.is_some_and(|top| law.center().abs() + 16.0 * law.sigma() > top as f64 / 2.0) {
            return Err(Error::new(
                "a modulus above 2^127 must be twice as large as any sample; check the samples before they are reduced",
            ));
        }
        let modulus = self
            .modulus
            .filter(|_| wide.is_none())
            .map(|greatest| greatest + 1);
        let settings = Checker::builder(&law).modulus(modulus).modulus_as_zero();
        let mut checker = settings.false_alarm_rate(self.false_alarm_rate).build()?;
        Ok(Box::new(move |reader, source| {
            let reader = reader.center_residues(wide);
            let mut notes = reader.read(source, |samples| checker.push(samples))?;
            notes.extend(
                wide.map(|_| "centred the residues on zero, and checked them as integers".into()),
            );
            Ok((checker.report(), notes))
        }))
    }

    /// σ if a width is given, and the centres. Neither kind of check takes a domain or a modulus.
    fn plain_law(&self, refusal: &str) -> Result<(Option<f64>, Vec<f64>)> {
        let (mut args, given) = (self.law.clone(), !self.law.widths().is_empty());
        let centers = args.center.take();
        if !given {
            args.sigma = Some("8".into());
        }
        let law = args.builder()?.law()?;
        if self.modulus.is_some() || *law.domain() != Domain::ALL {
            return Err(Error::new(refusal));
        }
        let center = |text| {
            Ok(DiscreteGaussian::builder()
                .sigma(8)
                .center(text)
                .law()?
                .center())
        };
        let centers = centers.as_deref().unwrap_or("0").split(',').map(center);
        Ok((given.then(|| law.sigma()), centers.collect::<Result<_>>()?))
    }

    fn per_call(&self) -> Result<Goal<'_>> {
        const NO_WIDTH: &str = "no width is given; give --sigma, --variance or --s, as in --sigma 3.2, or --sigma-column";
        let (sigma, center) = self.plain_law(
            "--modulus, --min, --max and --step need one law for all the samples; give a width, as in \
             --sigma 3.2, and no --center-column or --sigma-column",
        )?;
        if center.len() > 1 {
            return Err(Error::new(
                "--center has several values; give one, or add --vectors",
            ));
        }
        let mut checker = PerCallChecker::new(self.false_alarm_rate)?;
        Ok(Box::new(move |mut reader, source| {
            if let Some(column) = &self.center_column {
                reader = reader.center_column(column);
            }
            if let Some(column) = &self.sigma_column {
                reader = reader.sigma_column(column);
            }
            let twice = |what| {
                LibraryError::invalid(format!(
                    "the file gives each sample's {what}; give no other"
                ))
            };
            let notes = reader.read_with_laws(source, |batch| {
                let sigma = match (batch.sigma, sigma) {
                    (None, None) => return Err(LibraryError::invalid(NO_WIDTH)),
                    (Some(sigma), None) | (None, Some(sigma)) => sigma,
                    _ => return Err(twice("width")),
                };
                let center = match batch.center {
                    Some(_) if self.law.center.is_some() => return Err(twice("centre")),
                    own => own.unwrap_or(center[0]),
                };
                // Rounding such a centre to a double could make a good sampler fail.
                if center.abs() >= (1e12 * sigma).max((1u64 << 53) as f64) {
                    return Err(LibraryError::invalid(format!(
                        "the centre {center:e} is too large for a double; subtract its whole part from it and from its samples"
                    )));
                }
                checker.push(batch.samples, &[center], &[sigma])
            })?;
            Ok((checker.report(), notes))
        }))
    }

    fn of_vectors(&self) -> Result<(Goal<'_>, Vec<Input>)> {
        let (sigma, center) =
            self.plain_law("vectors take no --modulus, --min, --max or --step; leave them out")?;
        if sigma.is_some() == self.covariance.is_some() {
            return Err(Error::new(
                "vectors need either a width, such as --sigma 3.2, or --covariance",
            ));
        }
        let (mut inputs, mut notes) = (Vec::new(), Vec::new());
        let mut matrix = |flag, path: &Option<PathBuf>| -> Result<Option<Matrix<f64>>> {
            let Some(path) = path else { return Ok(None) };
            let input = Input::open(flag, path)?;
            let matrix = Matrix::reals(&input.file, MAX_MATRIX);
            let matrix = matrix.map_err(|error| Error::new(format!("{input}: {error}")))?;
            notes.extend(matrix.notes.iter().map(|note| format!("{input}: {note}")));
            inputs.push(input);
            Ok(Some(matrix))
        };
        let (basis, covariance) = (
            matrix("--basis", &self.basis)?,
            matrix("--covariance", &self.covariance)?,
        );
        let mut sizes = basis
            .iter()
            .chain(&covariance)
            .map(|matrix| matrix.columns)
            .chain(self.dimension);
        let dimension = sizes.next();
        if let (Some(one), Some(other)) = (dimension, sizes.find(|&size| Some(size) != dimension)) {
            return Err(Error::new(format!(
                "the dimension is given as {one} and as {other}; --basis, --covariance and --dimension must agree"
            )));
        }
        let build = move |dimension| {
            let mut settings = VectorChecker::builder(dimension).center(&center);
            if let Some(sigma) = sigma {
                settings = settings.sigma(sigma);
            }
            if let Some(basis) = &basis {
                settings = settings.basis(&basis.as_rows());
            }
            if let Some(covariance) = &covariance {
                settings = settings.covariance(&covariance.as_rows());
            }
            settings.false_alarm_rate(self.false_alarm_rate).build()
        };
        let mut checker = dimension.map(&build).transpose()?;
        let goal: Goal = Box::new(move |reader, source| {
            notes.extend(
                reader.read_vectors(source, dimension, |vector| match &mut checker {
                    Some(checker) => checker.push(vector),
                    None => checker.insert(build(vector.len())?).push(vector),
                })?,
            );
            Ok((checker.expect("an empty file is an error").report(), notes))
        });
        Ok((goal, inputs))
    }
}
