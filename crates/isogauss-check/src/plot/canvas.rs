//! Drawing in SVG, for the checker's plot and the benchmark's charts.
//!
//! A picture brings its own background, and follows the reader's colour scheme. Each mark names
//! its classes in `STYLE`.

/// The series `s0` to `s5` are legible on both backgrounds.
const STYLE: &str = "\
.plot{font:13px system-ui,'Segoe UI',Helvetica,Arial,sans-serif;color:#1f2328}
.plot *{fill:currentColor}.plot polyline{fill:none;stroke:currentColor}
.plot .paper,.plot .hollow{fill:#fff;stroke:currentColor}.plot .hollow{stroke-width:2}
.plot .rule{color:#d1d9e0}.plot .band{color:#eef2f6}.plot .note{color:#59636e}.plot .grey{color:#8c959f}
.plot .s0{color:#2f81f7}.plot .s1{color:#d9730d}.plot .s2{color:#2da44e}
.plot .s3{color:#a371f7}.plot .s4{color:#e5534b}.plot .s5{color:#1b9aaa}
.plot .bold{font-weight:600}.plot .middle{text-anchor:middle}.plot .end{text-anchor:end}
@media(prefers-color-scheme:dark){.plot{color:#f0f6fc}.plot .paper,.plot .hollow{fill:#0d1117}
.plot .rule{color:#3d444d}.plot .band{color:#1a2029}.plot .note{color:#9ea7b3}}";

/// Two coordinates, in pixels.
type Pair = (f64, f64);

/// A linear map from values to pixels.
#[derive(Debug)]
pub struct Scale {
    /// The ends of the axis.
    pub values: Pair,
    /// Where those are drawn.
    pub pixels: Pair,
}

impl Scale {
    /// Where a value is drawn.
    pub fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }
}

/// A picture in the making.
#[derive(Debug)]
pub struct Canvas(String);

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

impl Canvas {
    /// A background with two lines of heading, in smaller type if they would not fit.
    pub fn new((width, height): Pair, title: &str, remark: &str) -> Self {
        let mut canvas = Self(format!(
            "<svg xmlns='http://www.w3.org/2000/svg' class='plot' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' role='img'>\n<title>{}</title>\n<style>{STYLE}</style>\n",
            escape(title)
        ));
        canvas.rectangle("paper rule", (0.5, width - 0.5), (0.5, height - 0.5));
        for (class, y, size, text) in [("bold", 30, 17f64, title), ("note", 52, 13.0, remark)] {
            let size = size.min((width - 40.0) / (0.62 * text.len() as f64));
            let place = format!("x='20' y='{y}' font-size='{size:.1}'");
            canvas.mark("text", class, &place, text);
        }
        canvas
    }

    fn mark(&mut self, tag: &str, class: &str, place: &str, text: &str) {
        self.0 += &format!("<{tag} class='{class}' {place}>{}</{tag}>\n", escape(text));
    }

    /// Text, on a baseline through the point.
    pub fn text(&mut self, class: &str, (x, y): Pair, text: &str) {
        self.mark("text", class, &format!("x='{x:.1}' y='{y:.1}'"), text);
    }

    /// The area between two sides and two heights, the latter in either order.
    pub fn rectangle(&mut self, class: &str, (left, right): Pair, (a, b): Pair) {
        let (top, width, height) = (a.min(b), right - left, (a - b).abs());
        let place = format!("x='{left:.1}' y='{top:.1}' width='{width:.1}' height='{height:.1}'");
        self.mark("rect", class, &place, "");
    }

    /// A circle.
    pub fn dot(&mut self, class: &str, (x, y): Pair, radius: f64) {
        let place = format!("cx='{x:.1}' cy='{y:.1}' r='{radius}'");
        self.mark("circle", class, &place, "");
    }

    /// A line through the points.
    pub fn line(&mut self, class: &str, points: &[Pair]) {
        let points: Vec<_> = points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        self.mark(
            "polyline",
            class,
            &format!("points='{}'", points.join(" ")),
            "",
        );
    }

    /// The whole file.
    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}
