//! Leaks that need particular instructions. Each takes a secret byte.

use std::arch::x86_64::*;
use std::hint::black_box;

use isogauss::Backend;

use crate::tracer::arch::Planted;
use crate::tracer::record::Kind;

/// The leaks that this back end can have. The processor must have it.
pub fn on(backend: Backend) -> Vec<Planted> {
    assert!(backend.is_available());
    macro_rules! list {
        ($($kind:ident $leak:ident),*) => {
            // SAFETY: the processor has the back end, and so the features of its leaks.
            vec![$((stringify!($leak), Kind::$kind, |x| unsafe { $leak(x) })),*]
        };
    }
    match backend {
        Backend::Ssse3 => list![Branch branch_128, Mask store_128, Binary64 divide_128],
        Backend::Avx2 => list![
            Index gather_256, Mask load_256, Mask store_256, Binary64 divide_256, Operand extract
        ],
        Backend::Avx512 => list![
            Index gather_512, Index scatter_512, Mask load_512, Mask store_512, Mask compress_512,
            Binary64 divide_512, Branch branch_512
        ],
        _ => Vec::new(),
    }
}

/// Only the last lane is secret.
fn lanes<const N: usize>(last: i32) -> [i32; N] {
    black_box(std::array::from_fn(|i| if i == N - 1 { last } else { 1 }))
}

#[target_feature(enable = "avx2")]
fn vector_256(last: i32) -> __m256i {
    // SAFETY: any bits are a vector.
    unsafe { std::mem::transmute(lanes::<8>(last)) }
}

#[target_feature(enable = "avx512f")]
fn vector_512(last: i32) -> __m512i {
    // SAFETY: any bits are a vector.
    unsafe { std::mem::transmute(lanes::<16>(last)) }
}

#[target_feature(enable = "ssse3")]
fn branch_128(x: u8) {
    if _mm_movemask_epi8(black_box(_mm_set1_epi8(x as i8))) != 0 {
        black_box(x);
    }
}

#[target_feature(enable = "ssse3")]
fn store_128(x: u8) {
    let (mut table, mask) = ([0; 16], _mm_set_epi32(i32::from(x) << 31, 1, 1, 1));
    let (start, zeros) = black_box((table.as_mut_ptr(), _mm_setzero_si128()));
    // SAFETY: the table holds a vector, and the fence completes the store.
    unsafe {
        _mm_maskmoveu_si128(zeros, mask, start);
        _mm_sfence();
    }
}

#[target_feature(enable = "ssse3")]
fn divide_128(x: u8) {
    let divisors = black_box(_mm_set_pd(x.into(), 1.0));
    black_box(_mm_div_pd(_mm_set1_pd(3.0), divisors));
}

#[target_feature(enable = "avx2")]
fn gather_256(x: u8) {
    let table = black_box([0; 256]);
    // SAFETY: each index is within the table.
    black_box(unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr(), vector_256(x.into())) });
}

#[target_feature(enable = "avx2")]
fn load_256(x: u8) {
    let (table, mask) = ([0; 8], vector_256(i32::from(x) << 31));
    // SAFETY: the table holds a vector.
    black_box(unsafe { _mm256_maskload_epi32(black_box(table.as_ptr()), mask) });
}

#[target_feature(enable = "avx2")]
fn store_256(x: u8) {
    let (mut table, mask) = ([0; 8], vector_256(i32::from(x) << 31));
    // SAFETY: the table holds a vector.
    unsafe { _mm256_maskstore_epi32(black_box(table.as_mut_ptr()), mask, mask) };
}

#[target_feature(enable = "avx2")]
fn divide_256(x: u8) {
    let divisors = black_box(_mm256_cvtepi32_pd(_mm_set_epi32(x.into(), 1, 1, 1)));
    black_box(_mm256_div_pd(_mm256_set1_pd(3.0), divisors));
}

#[target_feature(enable = "bmi2")]
fn extract(x: u8) {
    black_box(_pext_u32(black_box(77), x.into()));
}

#[target_feature(enable = "avx512f")]
fn gather_512(x: u8) {
    let table = black_box([0; 256]);
    // SAFETY: each index is within the table.
    black_box(unsafe { _mm512_i32gather_epi32::<4>(vector_512(x.into()), table.as_ptr()) });
}

#[target_feature(enable = "avx512f")]
fn scatter_512(x: u8) {
    let (mut table, indices) = ([0; 256], vector_512(x.into()));
    // SAFETY: each index is within the table.
    unsafe { _mm512_i32scatter_epi32::<4>(black_box(table.as_mut_ptr()), indices, indices) };
}

#[target_feature(enable = "avx512f")]
fn load_512(x: u8) {
    let table = [0; 16];
    // SAFETY: the table holds a vector.
    black_box(unsafe { _mm512_maskz_loadu_epi32(x.into(), black_box(table.as_ptr())) });
}

#[target_feature(enable = "avx512f")]
fn store_512(x: u8) {
    let mut table = [0; 16];
    // SAFETY: the table holds a vector.
    unsafe { _mm512_mask_storeu_epi32(black_box(table.as_mut_ptr()), x.into(), vector_512(0)) };
}

#[target_feature(enable = "avx512f")]
fn compress_512(x: u8) {
    let mut table = [0; 16];
    let start = black_box(table.as_mut_ptr());
    // SAFETY: the table holds a vector.
    unsafe { _mm512_mask_compressstoreu_epi32(start, x.into(), vector_512(0)) };
}

#[target_feature(enable = "avx512f")]
fn divide_512(x: u8) {
    let divisors = black_box(_mm512_cvtepi32_pd(vector_256(x.into())));
    black_box(_mm512_div_pd(_mm512_set1_pd(3.0), divisors));
}

#[target_feature(enable = "avx512f")]
fn branch_512(x: u8) {
    if _mm512_test_epi32_mask(vector_512(x.into()), _mm512_set1_epi32(2)) != 0 {
        black_box(x);
    }
}
