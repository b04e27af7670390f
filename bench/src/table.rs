//! Markdown tables.

use std::fmt;

/// A number to three significant digits, or four from 1,000 to 9,999, with its thousands marked.
pub fn figure(x: f64) -> String {
    if x < 999.5 {
        let decimals = [99.95, 9.995, 0.9995].iter().filter(|&&t| x < t).count();
        return format!("{x:.decimals$}");
    }
    let digits = x.log10().floor();
    let unit = 10f64.powf(if digits < 4.0 { 0.0 } else { digits - 2.0 });
    let mut text = format!("{:.0}", (x / unit).round() * unit);
    for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A table whose first column names the rows.
pub struct Table(String);

impl Table {
    /// A table with these headings.
    pub fn new(first: &str, rest: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        let rest: Vec<_> = rest.into_iter().collect();
        let mut table = Self(String::new());
        table.row(first, &rest);
        table.0 += &format!("|---|{}\n", "---|".repeat(rest.len()));
        table
    }

    /// Adds a row.
    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = impl fmt::Display>) {
        let cells: String = cells.into_iter().map(|cell| format!(" {cell} |")).collect();
        self.0 += &format!("| {name} |{cells}\n");
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
