//! Keys and signatures.

use isogauss::Keystream;
use isogauss_sign::Blinding;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::error::Result;

/// Each operation takes a new key from the system, so there is no state for a fork to copy.
fn source() -> isogauss_bindings::Result<Keystream> {
    Ok(Keystream::from_os()?)
}

#[pyclass(frozen, module = "isogauss._native")]
pub struct SigningKey(isogauss_sign::SigningKey);

#[pymethods]
impl SigningKey {
    #[staticmethod]
    fn from_bytes(py: Python, scheme: &str, data: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| {
            isogauss_sign::SigningKey::from_bytes(scheme.parse()?, data)
        })?))
    }

    #[staticmethod]
    fn from_pem(py: Python, pem: &[u8]) -> Result<Self> {
        Ok(Self(
            py.detach(|| isogauss_sign::SigningKey::from_pem(pem))?,
        ))
    }

    #[staticmethod]
    fn from_der(py: Python, der: &[u8]) -> Result<Self> {
        Ok(Self(
            py.detach(|| isogauss_sign::SigningKey::from_der(der))?,
        ))
    }

    #[staticmethod]
    fn generate(py: Python, scheme: &str) -> Result<Self> {
        Ok(Self(py.detach(|| {
            isogauss_sign::SigningKey::generate(scheme.parse()?, source()?)
        })?))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.0.as_bytes())
    }

    fn to_pem<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        PyString::new(py, &self.0.to_pem())
    }

    fn to_pkcs8_der<'py>(
        &self,
        py: Python<'py>,
        layout: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        let layout = layout.map(str::parse).transpose()?;
        Ok(PyBytes::new(py, &self.0.to_pkcs8_der(layout)?))
    }

    fn to_pkcs8_pem<'py>(
        &self,
        py: Python<'py>,
        layout: Option<&str>,
    ) -> Result<Bound<'py, PyString>> {
        let layout = layout.map(str::parse).transpose()?;
        Ok(PyString::new(py, &self.0.to_pkcs8_pem(layout)?))
    }

    fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey(self.0.verifying_key())
    }

    fn with_blinding(&self, rounds: Option<u32>) -> Result<Self> {
        Ok(Self(self.0.with_blinding(
            rounds.map_or(Blinding::Split, Blinding::Rounds),
        )?))
    }

    fn sign(&self, py: Python, message: &[u8]) -> Result<Vec<u8>> {
        let key = self.0.with_hedging();
        Ok(py.detach(|| key.sign_bytes(message, source()?))?.into())
    }
}

#[pyclass(frozen, module = "isogauss._native")]
pub struct VerifyingKey(isogauss_sign::VerifyingKey);

#[pymethods]
impl VerifyingKey {
    #[staticmethod]
    fn from_bytes(scheme: &str, data: &[u8]) -> Result<Self> {
        Ok(Self(isogauss_sign::VerifyingKey::from_bytes(
            scheme.parse()?,
            data,
        )?))
    }

    #[staticmethod]
    fn from_pem(pem: &[u8]) -> Result<Self> {
        Ok(Self(isogauss_sign::VerifyingKey::from_pem(pem)?))
    }

    #[staticmethod]
    fn from_der(der: &[u8]) -> Result<Self> {
        Ok(Self(isogauss_sign::VerifyingKey::from_der(der)?))
    }

    fn scheme(&self) -> &'static str {
        self.0.scheme().name()
    }

    fn to_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn to_pem(&self) -> String {
        self.0.to_pem()
    }

    fn to_spki_der(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_spki_der()?)
    }

    fn to_spki_pem(&self) -> Result<String> {
        Ok(self.0.to_spki_pem()?)
    }

    fn verify(&self, py: Python, message: &[u8], signature: &[u8]) -> Result<()> {
        Ok(py.detach(|| self.0.verify_bytes(message, &signature.into()))?)
    }
}
