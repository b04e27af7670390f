//! The baseline for Knuth-Yao circuits: each output bit as one sum of products over all the inputs,
//! the method that Karmakar, Roy, Vercauteren and Verbauwhede measure theirs against.
//!
//! As in Espresso, each product is expanded until it is prime, and redundant ones are dropped.
//! Products then share their common prefixes, across outputs too, as a compiler would arrange.

use isogauss_circuit::{Circuit, Netlist, Signal, Tree};

use crate::Result;

/// A product of literals. Bit i stands for input i.
#[derive(Clone, Copy)]
struct Cube {
    care: u128,
    value: u128,
    group: usize,
}

impl Cube {
    fn covers(&self, other: &Self) -> bool {
        self.care & !other.care == 0 && (self.value ^ other.value) & self.care == 0
    }

    /// Drops every literal that it can, from the last, without meeting `off`. With `keep_prefix`
    /// the leading ones stay, which makes longer products that have more in common.
    fn expand(mut self, off: &[Self], keep_prefix: bool) -> Self {
        let clash = |other: &Self| (self.value ^ other.value) & self.care & other.care;
        // A cube's first clashing literal is the last chance to stay clear of it.
        let mut by_first = vec![Vec::new(); 128];
        for clash in off.iter().map(clash) {
            by_first[clash.trailing_zeros() as usize].push(clash);
        }
        self.care = if keep_prefix { ones(self.group) } else { 0 };
        for (i, clashes) in by_first.iter().enumerate().rev() {
            if clashes.iter().any(|clash| clash & self.care == 0) {
                self.care |= 1 << i;
            }
        }
        self
    }
}

fn ones(count: usize) -> u128 {
    u128::MAX.checked_shr(128 - count as u32).unwrap_or(0)
}

/// Each group's paths to the end of its window, with their ranks.
fn paths(tree: &Tree) -> Vec<(Cube, u16)> {
    let (depth, window, mut paths) = (tree.depth(), tree.window(), Vec::new());
    for group in 0..=depth {
        for (y, rank) in tree.group(group, window).into_iter().enumerate() {
            let bits = (y as u128).reverse_bits() >> (127 - window);
            let cube = Cube {
                care: ones(depth.min(group + 1 + window)),
                value: ones(group) | bits.checked_shl(group as u32).unwrap_or(0),
                group,
            };
            paths.push((cube, rank));
        }
    }
    paths
}

/// A prime and irredundant cover of `on`.
fn cover(on: &[Cube], off: &[Cube], keep_prefix: bool) -> Vec<Cube> {
    let (mut cubes, mut times) = (Vec::new(), vec![0; on.len()]);
    for next in 0..on.len() {
        if times[next] == 0 {
            let cube = on[next].expand(off, keep_prefix);
            let covered: Vec<_> = (0..on.len()).filter(|&i| cube.covers(&on[i])).collect();
            covered.iter().for_each(|&i| times[i] += 1);
            cubes.push((cube, covered));
        }
    }
    cubes.retain(|(_, covered)| {
        let needed = covered.iter().any(|&i| times[i] == 1);
        if !needed {
            covered.iter().for_each(|&i| times[i] -= 1);
        }
        needed
    });
    cubes.into_iter().map(|(cube, _)| cube).collect()
}

fn build(tree: &Tree, keep_prefix: bool) -> Result<Circuit> {
    let (paths, mut products) = (paths(tree), Vec::new());
    for bit in 0..tree.rank_bits() {
        let [off, on] = [0, 1].map(|value| {
            let chosen = paths.iter().filter(|(_, rank)| rank >> bit & 1 == value);
            chosen.map(|&(cube, _)| cube).collect::<Vec<_>>()
        });
        products.extend(cover(&on, &off, keep_prefix).into_iter().map(|c| (c, bit)));
    }
    // Group by group, few values are alive at once.
    products.sort_by_key(|(cube, _)| cube.group);
    let mut net = Netlist::new(tree.depth());
    let mut outputs = vec![Signal::Zero; tree.rank_bits()];
    for (cube, bit) in products {
        let mut product = Signal::One;
        for i in (0..tree.depth()).filter(|i| cube.care >> i & 1 == 1) {
            product = match cube.value >> i & 1 {
                1 => net.and(product, net.input(i)),
                _ => net.and_not(product, net.input(i)),
            };
        }
        outputs[bit] = net.or(outputs[bit], product);
    }
    Ok(Circuit::from_netlist(net, &outputs, tree)?)
}

/// The smaller of the two flat circuits for a tree of at most 128 levels, proved like any other.
pub fn flat_circuit(tree: &Tree) -> Result<Circuit> {
    anyhow::ensure!(tree.depth() <= 128, "a product holds at most 128 inputs");
    let (prime, shared) = (build(tree, false)?, build(tree, true)?);
    Ok(std::cmp::min_by_key(prime, shared, |c| c.gates().len()))
}
