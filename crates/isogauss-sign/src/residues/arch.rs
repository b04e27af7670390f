//! Products of polynomials, by the NTT of `fn-dsa-comm`, whose AVX2 functions are `unsafe`.

#![allow(unsafe_code)]

use fn_dsa_comm::mq;
use isogauss_core::arch::Cpu;

use crate::wiped::{Secrets, secrets};

pub const Q: i16 = 12289;

/// Calls a function of `mq`, or its AVX2 twin. The slices must hold 2^logn values.
///
/// These are two functions of another crate, so `Cpu::run` cannot choose between them.
macro_rules! call {
    ($cpu:expr, $function:ident($($argument:expr),*)) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: both tokens prove AVX2, and each caller has checked the slices' lengths.
            Cpu::Avx2(_) | Cpu::Avx512(_) => unsafe {
                fn_dsa_comm::mq_avx2::$function($($argument),*)
            },
            _ => mq::$function($($argument),*),
        }
    };
}

/// The values of a polynomial at the roots of x^n + 1 modulo q. All work on it is constant time.
pub struct Ntt {
    cpu: Cpu,
    logn: u32,
    /// 2^logn values from 1 to q.
    values: Secrets<u16>,
}

impl Ntt {
    /// Transforms 512 or 1024 coefficients, each above −q and below q.
    pub fn new(cpu: Cpu, coefficients: &[i16]) -> Self {
        let mut ntt = Self::from_values(cpu, coefficients);
        call!(cpu, mqpoly_int_to_NTT(ntt.logn, &mut ntt.values));
        ntt
    }

    /// Takes 512 or 1024 [`values`](Self::values), each above −q and below q.
    pub fn from_values(cpu: Cpu, signed: &[i16]) -> Self {
        assert!(matches!(signed.len(), 512 | 1024));
        let logn = signed.len().ilog2();
        let mut values = secrets(signed.len());
        for (value, &x) in values.iter_mut().zip(signed) {
            *value = x.wrapping_add(x.wrapping_sub(1) >> 15 & Q) as u16;
        }
        Self { cpu, logn, values }
    }

    /// Value j is at ψ^(2j′ + 1), where j′ reverses the bits of j, and ψ is 49 for n = 512.
    pub fn values(&self) -> &[u16] {
        &self.values
    }

    pub fn multiply(&mut self, other: &Self) {
        assert_eq!(self.logn, other.logn);
        call!(
            self.cpu,
            mqpoly_mul_ntt(self.logn, &mut self.values, &other.values)
        );
    }

    /// Returns whether `other` has an inverse.
    pub fn divide(&mut self, other: &Self) -> bool {
        assert_eq!(self.logn, other.logn);
        call!(
            self.cpu,
            mqpoly_div_ntt(self.logn, &mut self.values, &other.values)
        )
    }

    /// The coefficients, from 0 to q − 1.
    pub fn into_coefficients(mut self) -> Secrets<u16> {
        call!(self.cpu, mqpoly_NTT_to_int(self.logn, &mut self.values));
        call!(self.cpu, mqpoly_int_to_ext(self.logn, &mut self.values));
        self.values
    }
}
