//! The bait-by-prey dot plot of a pull-down, in the convention of ProHits-viz (Knight et al. 2017, Nat Methods 14:645).

use std::io::{self, Write};

use super::style::{INK, MUTED_INK};
use crate::text::{Xml, clipped, width, wrapped};

const CELL_SIZE: f32 = 20.0;
const MAX_RADIUS: f32 = 8.5;
const MIN_RADIUS: f32 = 2.0;
const FONT_SIZE: f32 = 12.0;
const MARGIN: f32 = 16.0;
const GAP: f32 = 8.0;
const TITLE_WIDTH: f32 = 190.0;
const TITLE_LINE_HEIGHT: f32 = 15.0;
const MAX_LABEL_LENGTH: usize = 40;
const LEGEND_WIDTH: f32 = 400.0;
/// The fill is darkest from this quantile of the counts on.
const COUNT_QUANTILE: f64 = 0.9;
/// The outline and its width for a BFDR up to a fifth of the cut-off, up to the cut-off, and above it.
const OUTLINES: [(&str, f32); 3] = [("#000", 2.0), ("#0072b2", 2.0), ("#b4d7ec", 1.0)];

/// One prey in one bait's purification.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    /// The index in [`DotPlot::baits`].
    pub bait: usize,
    /// Its mean spectral count, if the table has one.
    pub count: Option<f64>,
    /// Its Bayesian false discovery rate, if the table has one.
    pub bfdr: Option<f64>,
    /// Whether it passes the cut-offs.
    pub is_passing: bool,
}

/// The preys of one complex.
#[derive(Clone, Debug, PartialEq)]
pub struct PreyGroup {
    /// The complex's identifier and name.
    pub title: String,
    /// Each prey's label and dots.
    pub preys: Vec<(String, Vec<Dot>)>,
}

/// A column for each bait, and a row for each prey.
#[derive(Clone, Debug, PartialEq)]
pub struct DotPlot {
    /// The baits' labels.
    pub baits: Vec<String>,
    /// The rows, by complex.
    pub groups: Vec<PreyGroup>,
    /// The largest BFDR of a hit.
    pub max_bfdr: f64,
}

fn write_circle(
    out: &mut dyn Write,
    (x, y): (f32, f32),
    radius: f32,
    darkness: f64,
    outline: usize,
    tooltip: &str,
) -> io::Result<()> {
    let (grey, (stroke, stroke_width)) = ((255.0 - 215.0 * darkness.min(1.0)) as u8, OUTLINES[outline]);
    writeln!(
        out,
        r##"<circle cx="{x:.0}" cy="{y:.0}" r="{radius:.1}" fill="#{grey:02x}{grey:02x}{grey:02x}" stroke="{stroke}" stroke-width="{stroke_width}"><title>{}</title></circle>"##,
        Xml(tooltip)
    )
}

fn write_text(out: &mut dyn Write, (x, y): (f32, f32), attributes: &str, text: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{x:.0}" y="{:.0}"{attributes}>{}</text>"#, y + FONT_SIZE / 3.0, Xml(text))
}

fn measure_labels<'a>(labels: impl Iterator<Item = &'a String>) -> f32 {
    labels.map(|label| width(&clipped(label, MAX_LABEL_LENGTH), FONT_SIZE)).fold(0.0, f32::max)
}

impl DotPlot {
    fn list_preys(&self) -> impl Iterator<Item = &(String, Vec<Dot>)> {
        self.groups.iter().flat_map(|group| &group.preys)
    }

    /// Writes the plot as an SVG document.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts: Vec<f64> =
            self.list_preys().flat_map(|(_, dots)| dots).filter_map(|dot| dot.count).collect();
        counts.sort_unstable_by(f64::total_cmp);
        let max_count =
            counts.get((COUNT_QUANTILE * counts.len() as f64) as usize).map(|count| count.ceil().max(1.0));
        let left =
            MARGIN + TITLE_WIDTH + measure_labels(self.list_preys().map(|(label, _)| label)) + 2.0 * GAP;
        let right = left + CELL_SIZE * self.baits.len() as f32;
        let get_x = |bait: usize| left + CELL_SIZE * (bait as f32 + 0.5);
        let (mut body, mut top) = (Vec::new(), MARGIN + measure_labels(self.baits.iter()) + GAP);
        for (bait, label) in self.baits.iter().enumerate() {
            let rotation = format!(
                r#" class="bait" transform="translate({:.0} {:.0}) rotate(-90)""#,
                get_x(bait),
                top - GAP
            );
            write_text(&mut body, (0.0, 0.0), &rotation, &clipped(label, MAX_LABEL_LENGTH))?;
        }
        for PreyGroup { title, preys } in &self.groups {
            let lines = wrapped(title, 1.07 * FONT_SIZE, TITLE_WIDTH - GAP);
            let height = (CELL_SIZE * preys.len() as f32).max(TITLE_LINE_HEIGHT * lines.len() as f32 + GAP);
            writeln!(
                body,
                r##"<g class="complex"><rect x="{MARGIN}" y="{top:.0}" width="{:.0}" height="{height:.0}" rx="4" fill="#f8f9fb" stroke="#dde1e7"/>"##,
                right - MARGIN
            )?;
            for (line, text) in lines.iter().enumerate() {
                let position = (MARGIN + GAP, top + CELL_SIZE / 2.0 + TITLE_LINE_HEIGHT * line as f32);
                write_text(&mut body, position, r#" font-weight="bold""#, text)?;
            }
            for (row, (label, dots)) in preys.iter().enumerate() {
                let y = top + CELL_SIZE * (row as f32 + 0.5);
                write_text(
                    &mut body,
                    (left - GAP, y),
                    r#" class="prey" text-anchor="end""#,
                    &clipped(label, MAX_LABEL_LENGTH),
                )?;
                let row_max = dots.iter().filter_map(|dot| dot.count).fold(f64::MIN_POSITIVE, f64::max);
                for &Dot { bait, count, bfdr, is_passing } in dots {
                    let radius = MAX_RADIUS * count.map_or(1.0, |count| (count / row_max).sqrt()) as f32;
                    let darkness = count.zip(max_count).map_or(0.0, |(count, max_count)| count / max_count);
                    let is_marginal = bfdr.is_none_or(|bfdr| bfdr > self.max_bfdr / 5.0);
                    let outline = if is_passing { usize::from(is_marginal) } else { 2 };
                    let values = [("count", count), ("BFDR", bfdr)]
                        .map(|(name, value)| value.map(|value| format!(", {name} {value}")));
                    let tooltip = format!(
                        "{label} with {}{}",
                        self.baits[bait],
                        String::from_iter(values.into_iter().flatten())
                    );
                    write_circle(
                        &mut body,
                        (get_x(bait), y),
                        radius.max(MIN_RADIUS),
                        darkness,
                        outline,
                        &tooltip,
                    )?;
                }
            }
            writeln!(body, "</g>")?;
            top += height + GAP;
        }
        let height = self.write_legend(&mut body, top + GAP, max_count)? + MARGIN;
        let width = right.max(MARGIN + LEGEND_WIDTH) + MARGIN;
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="Arial, Helvetica, sans-serif" font-size="{FONT_SIZE}" fill="{INK}">
<rect width="{width:.0}" height="{height:.0}" fill="#fff"/>"##
        )?;
        out.write_all(&body)?;
        writeln!(out, "</svg>")
    }

    /// Writes the legend from `top` down, and returns its bottom.
    fn write_legend(&self, out: &mut dyn Write, top: f32, max_count: Option<f64>) -> io::Result<f32> {
        let limits = [
            format!("≤ {}", (self.max_bfdr / 5.0) as f32),
            format!("≤ {}", self.max_bfdr),
            format!("> {}", self.max_bfdr),
        ];
        let mut rows =
            vec![("BFDR", [0, 1, 2].map(|outline| (MAX_RADIUS, 0.0, outline, limits[outline].clone())))];
        if let Some(max_count) = max_count {
            let format_count = |fraction: f64| {
                format!("{}{}", if fraction == 1.0 { "≥ " } else { "" }, fraction * max_count)
            };
            rows.push((
                "Count",
                [0.0, 0.5, 1.0].map(|fraction| (MAX_RADIUS, fraction, 2, format_count(fraction))),
            ));
            let make_key =
                |percent: f32| (MAX_RADIUS * (percent / 100.0).sqrt(), 0.0, 2, format!("{percent}%"));
            rows.push(("Of the prey's largest", [10.0, 50.0, 100.0].map(make_key)));
        }
        writeln!(out, r#"<g class="legend" fill="{MUTED_INK}">"#)?;
        let row_height = CELL_SIZE + GAP / 2.0;
        for (row, (caption, keys)) in rows.iter().enumerate() {
            let y = top + row_height * (row as f32 + 0.5);
            write_text(out, (MARGIN, y), "", caption)?;
            for (column, (radius, darkness, outline, label)) in keys.iter().enumerate() {
                let x = MARGIN + LEGEND_WIDTH * (0.36 + 0.2 * column as f32);
                write_circle(out, (x, y), *radius, *darkness, *outline, label)?;
                write_text(out, (x + MAX_RADIUS + GAP, y), "", label)?;
            }
        }
        writeln!(out, "</g>")?;
        Ok(top + row_height * rows.len() as f32)
    }
}
