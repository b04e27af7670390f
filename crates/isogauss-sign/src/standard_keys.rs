//! The methods that exchange Falcon keys with other programs.

use zeroize::Zeroizing;

use crate::container::Key;
use crate::role::Role;
use crate::stack::{DEEP, wiping};
use crate::{Pkcs8Layout, Result, SigningKey, VerifyingKey, container, key_file, pem};

impl SigningKey {
    /// Reads a Falcon key in PKCS #8, in either [layout](Pkcs8Layout). Its OID gives the scheme.
    ///
    /// # Errors
    ///
    /// If the key is encrypted, is not valid, or comes with a public key that is not its own.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let read = || key_file::from_der(der, Role::Secret);
        Self::from_found(&wiping::<DEEP, _>(read)?)
    }

    pub(crate) fn from_found(found: &Key) -> Result<Self> {
        let key = Self::from_bytes(found.scheme, &found.bytes)?;
        found.check_embedded(key.verifying_key().as_bytes())?;
        Ok(key)
    }

    /// A Falcon key as PKCS #8 in DER, not encrypted. `None` is Bouncy Castle's layout, or
    /// oqs-provider's for the padded schemes, which Bouncy Castle lacks.
    ///
    /// # Errors
    ///
    /// For any scheme but Falcon, and for a padded one in Bouncy Castle's layout.
    ///
    /// # Examples
    ///
    /// ```
    /// # use isogauss_sign::*;
    /// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
    /// let for_openssl = key.to_pkcs8_der(Some(Pkcs8Layout::OqsProvider))?;
    /// let public = VerifyingKey::from_der(&key.verifying_key().to_spki_der()?)?;
    /// assert_eq!(SigningKey::from_der(&for_openssl)?.verifying_key(), public);
    /// # Ok::<(), isogauss_sign::Error>(())
    /// ```
    pub fn to_pkcs8_der(&self, layout: Option<Pkcs8Layout>) -> Result<Zeroizing<Vec<u8>>> {
        let public = self.verifying_key();
        container::pkcs8(self.scheme(), self.as_bytes(), public.as_bytes(), layout)
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as PEM, under the label `PRIVATE KEY`.
    ///
    /// # Errors
    ///
    /// As for DER.
    pub fn to_pkcs8_pem(&self, layout: Option<Pkcs8Layout>) -> Result<Zeroizing<String>> {
        let der = self.to_pkcs8_der(layout)?;
        Ok(pem::encode(Role::Secret.standard_label(), &der).into())
    }
}

impl VerifyingKey {
    /// Reads a Falcon key in a SubjectPublicKeyInfo or an X.509 certificate. Its OID gives the
    /// scheme. A certificate's signature, dates and uses are not checked.
    ///
    /// # Errors
    ///
    /// Unless the bytes are one of those, with a valid Falcon key.
    pub fn from_der(der: &[u8]) -> Result<Self> {
        let found = key_file::from_der(der, Role::Public)?;
        Self::from_bytes(found.scheme, &found.bytes)
    }

    /// A Falcon key as a SubjectPublicKeyInfo in DER.
    ///
    /// # Errors
    ///
    /// For any other scheme.
    pub fn to_spki_der(&self) -> Result<Vec<u8>> {
        container::spki(self.scheme(), self.as_bytes())
    }

    /// [`to_spki_der`](Self::to_spki_der) as PEM, under the label `PUBLIC KEY`.
    ///
    /// # Errors
    ///
    /// For any scheme but Falcon.
    pub fn to_spki_pem(&self) -> Result<String> {
        let der = self.to_spki_der()?;
        Ok(pem::encode(Role::Public.standard_label(), &der))
    }
}
