//! Figures as SVG.
//!
//! They use presentation attributes and plain shapes only, which Inkscape, Illustrator, Word and librsvg all keep.
//! The classes and `data-` attributes are for the page's scripts.

use std::io::{self, Write};

use strum::VariantArray;

use super::drawing::{Figure, Heading};
use super::layers::{Layer, Line};
use super::overlay::{Highlight, ScoreScale};
use super::scene::{LABEL_LETTERS, LABEL_SIZE, NODE_HEIGHT, Panel, shelve};
use super::style::{INK, MUTED_INK, Mark, NEUTRAL, Paint};
use super::subgraph::LinkKind;
use crate::text::{Xml, abbreviate, clipped, width, wrapped};

const MARGIN: f32 = 16.0;
const TITLE_SIZE: f32 = 15.0;
const TITLE_LINE: f32 = 20.0;
const UNDER_TITLE: f32 = 10.0;
/// A title or legend may make a narrower figure this wide before it takes another line.
const WRAPPING_WIDTH: f32 = 440.0;
const HEADING_SIZE: f32 = 13.0;
const HEADING_INSET: f32 = 12.0;
/// Longer than any panel has room for.
const HEADING_LETTERS: usize = 160;
const NOTE_SIZE: f32 = 11.5;
const LEGEND_LINE: f32 = 20.0;
const ABOVE_LEGEND: f32 = 8.0;
const CAPTION_LETTERS: usize = 60;
const SAMPLE_WIDTH: f32 = 26.0;
/// The colour scale is drawn in steps, since some editors drop gradients.
const SCALE_STEPS: u8 = 11;
const SCALE_STEP_WIDTH: f32 = 7.0;
const LEGEND_GAP: f32 = 18.0;
/// Bold Arial is this much wider.
const BOLD: f32 = 1.07;
/// With more lines than this, they fade, so that a dense cluster is not a blot.
const MAX_SOLID_LINES: f32 = 40.0;
const FAINTEST: f32 = 0.25;
/// Fainter colours cannot be told apart.
const FAINTEST_SCREEN: f32 = 0.5;

/// An entry of the legend.
enum Key<'a> {
    Protein(&'static str, Paint),
    Scale(&'a ScoreScale),
    Link(&'a Layer<'a>),
}

/// A figure with its title broken into lines, and its legend into rows.
struct Framed<'a> {
    figure: &'a Figure<'a>,
    title: Vec<String>,
    /// Each key with its left edge and its row.
    legend: Vec<(Key<'a>, f32, usize)>,
    size: (f32, f32),
}

/// Writes one SVG document that holds all of `figures`.
pub fn write_sheet(figures: &[Figure], out: &mut impl Write) -> io::Result<()> {
    let framed: Vec<_> = figures.iter().map(Framed::new).collect();
    let (corners, (width, height)) = shelve(&framed.iter().map(|one| one.size).collect::<Vec<_>>());
    let (width, height) = (px(width), px(height));
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Arial, Helvetica, sans-serif" fill="{INK}">
<rect width="{width}" height="{height}" fill="#fff"/>"##
    )?;
    for (figure, (x, y)) in framed.iter().zip(corners) {
        writeln!(out, r#"<g transform="translate({} {})">"#, px(x + MARGIN), px(y + MARGIN))?;
        figure.write(out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Whole pixels print several times faster than fractions, and compress better.
fn px(length: f32) -> i32 {
    (length + 0.5).floor() as i32
}

/// `number` in plain digits, or with an exponent if it is very small or large.
fn format_number(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-4..1e6).contains(&number.abs());
    if is_plain { (number as f32).to_string() } else { format!("{:e}", number as f32) }
}

impl Key<'_> {
    fn caption(&self, figure: &Figure) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Protein(caption, _) => (*caption).into(),
            Self::Scale(ScoreScale { caption, range: (min, max), .. }) => {
                let [min, max] = [min, max].map(|&limit| format_number(limit));
                format!("{}, {min} to {max}", clipped(caption, CAPTION_LETTERS)).into()
            }
            Self::Link(layer) => {
                let others = figure.layers.iter().map(|other| &*other.caption);
                abbreviate(&layer.caption, others, CAPTION_LETTERS)
            }
        }
    }

    fn get_sample_width(&self) -> f32 {
        if matches!(self, Self::Scale(_)) { f32::from(SCALE_STEPS) * SCALE_STEP_WIDTH } else { SAMPLE_WIDTH }
    }
}

impl<'a> Framed<'a> {
    fn new(figure: &'a Figure<'a>) -> Self {
        let room = figure.scene.size.0.max(WRAPPING_WIDTH);
        let title = wrapped(&figure.title, BOLD * TITLE_SIZE, room);
        let mut widest =
            title.iter().map(|line| width(line, BOLD * TITLE_SIZE)).fold(figure.scene.size.0, f32::max);

        let (mut legend, mut left, mut row) = (Vec::new(), 0.0, 0);
        for key in figure.list_keys() {
            let needed = key.get_sample_width() + NOTE_SIZE / 2.0 + width(&key.caption(figure), NOTE_SIZE);
            if left > 0.0 && left + needed > room {
                (left, row) = (0.0, row + 1);
            }
            legend.push((key, left, row));
            widest = widest.max(left + needed);
            left += needed + LEGEND_GAP;
        }
        let mut framed = Self { figure, title, legend, size: (0.0, 0.0) };
        let height =
            framed.title_height() + figure.scene.size.1 + ABOVE_LEGEND + (row + 1) as f32 * LEGEND_LINE;
        framed.size = (widest + 2.0 * MARGIN, height + 2.0 * MARGIN);
        framed
    }

    fn title_height(&self) -> f32 {
        self.title.len() as f32 * TITLE_LINE + UNDER_TITLE
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let figure = self.figure;
        writeln!(out, r#"<g class="title" font-size="{TITLE_SIZE}" font-weight="bold">"#)?;
        for (line, text) in self.title.iter().enumerate() {
            writeln!(out, r#"<text y="{}">{}</text>"#, px(TITLE_SIZE + line as f32 * TITLE_LINE), Xml(text))?;
        }
        writeln!(out, "</g>\n<g class=\"body\" transform=\"translate(0 {})\">", px(self.title_height()))?;
        let panels = || figure.scene.panels.iter().zip(&figure.headings);
        panels().try_for_each(|(panel, heading)| figure.write_panel(panel, heading, out))?;
        figure.layers.iter().try_for_each(|layer| figure.write_layer(layer, out))?;
        panels().try_for_each(|(panel, heading)| figure.write_nodes(panel, heading, out))?;
        self.write_legend(out)?;
        writeln!(out, "</g>")
    }

    fn write_legend(&self, out: &mut impl Write) -> io::Result<()> {
        let scene = &self.figure.scene;
        writeln!(out, r#"<g class="legend" font-size="{NOTE_SIZE}" fill="{MUTED_INK}">"#)?;
        for (key, left, row) in &self.legend {
            let y = scene.size.1 + ABOVE_LEGEND + (*row as f32 + 0.6) * LEGEND_LINE;
            write!(out, r#"<g transform="translate({} {})""#, px(*left), px(y))?;
            match key {
                Key::Protein(_, paint) => {
                    let paint = Paint { rx: paint.rx.min(6), ..paint.clone() };
                    write!(out, r#"><rect y="-6" width="{SAMPLE_WIDTH}" height="12" {paint}/>"#)?;
                }
                Key::Scale(scale) => {
                    write!(out, ">")?;
                    for step in 0..SCALE_STEPS {
                        let ((min, max), x) = (scale.range, f32::from(step) * SCALE_STEP_WIDTH);
                        let fill = scale
                            .compute_colour(min + (max - min) * f64::from(step) / f64::from(SCALE_STEPS - 1));
                        write!(
                            out,
                            r#"<rect x="{x}" y="-6" width="{SCALE_STEP_WIDTH}" height="12" fill="{fill}"/>"#
                        )?;
                    }
                }
                Key::Link(layer) => write!(
                    out,
                    r#"{}><path d="M0 0H{SAMPLE_WIDTH}" {}/>"#,
                    layer.screen_attribute(),
                    layer.stroke()
                )?,
            }
            writeln!(
                out,
                r#"<text x="{}" y="4">{}</text></g>"#,
                px(key.get_sample_width() + NOTE_SIZE / 2.0),
                Xml(&key.caption(self.figure))
            )?;
        }
        writeln!(out, "</g>")
    }
}

impl Layer<'_> {
    fn stroke(&self) -> String {
        format!(r#"fill="none" stroke="{}" {}"#, self.colour, self.kind.pattern())
    }

    fn screen_attribute(&self) -> String {
        self.screen.map(|screen| format!(r#" data-screen="{screen}""#)).unwrap_or_default()
    }
}

impl Figure<'_> {
    fn list_keys(&self) -> Vec<Key<'_>> {
        let panels = || self.scene.panels.iter().zip(&self.headings);
        let mut keys = Vec::new();
        for &mark in Mark::VARIANTS {
            let mut having = panels().filter(|(panel, heading)| {
                self.scene.nodes[panel.nodes.clone()]
                    .iter()
                    .any(|node| self.get_mark(heading, node.protein) == mark)
            });
            let Some((_, heading)) = having.next() else { continue };
            let mut paint = mark.get_paint(if having.next().is_none() { heading.colours } else { NEUTRAL });
            if self.overlay.scores.is_some() {
                paint.fill = "#fff".into();
            }
            keys.push(Key::Protein(mark.into(), paint));
        }
        // Members need no key unless there is another mark, and none where scores replace their fill.
        if keys.len() == 1 || self.overlay.scores.is_some() {
            keys.retain(
                |key| !matches!(key, Key::Protein(caption, _) if *caption == <&str>::from(Mark::Member)),
            );
        }
        keys.extend(self.overlay.scores.as_ref().map(Key::Scale));
        for &highlight in Highlight::VARIANTS {
            if self.scene.nodes.iter().any(|node| self.has_highlight(node.protein, highlight)) {
                let mut paint = Mark::Homologue.get_paint(NEUTRAL);
                highlight.apply(&mut paint, self.overlay);
                keys.push(Key::Protein(highlight.into(), paint));
            }
        }
        keys.extend(self.layers.iter().rev().map(Key::Link));
        keys
    }

    fn write_panel(&self, panel: &Panel, heading: &Heading, out: &mut impl Write) -> io::Result<()> {
        let Heading { name, note, .. } = heading;
        let shorten = |letters| abbreviate(name, self.headings.iter().map(|other| other.name), letters);
        let fits = |letters: &usize| {
            width(&shorten(*letters), BOLD * HEADING_SIZE) <= panel.width - 2.0 * HEADING_INSET
        };
        let max_length = name.chars().count().min(HEADING_LETTERS);
        let name = shorten((1..=max_length).rev().find(fits).unwrap_or(1));
        let (left, width, height) = (px(panel.left), px(panel.width), px(self.scene.size.1));
        let x = px(panel.left + HEADING_INSET);
        writeln!(
            out,
            r##"<rect class="panel" x="{left}" width="{width}" height="{height}" rx="8" fill="#f8f9fb" stroke="#dde1e7"/>
<text x="{x}" y="21" font-size="{HEADING_SIZE}" font-weight="bold">{}</text>
<text class="note" x="{x}" y="37" font-size="{NOTE_SIZE}" fill="{MUTED_INK}">{note}</text>"##,
            Xml(&name)
        )
    }

    fn write_layer(&self, layer: &Layer, out: &mut impl Write) -> io::Result<()> {
        let alike =
            self.layers.iter().filter(|other| other.kind == layer.kind).map(|other| other.lines.len());
        let faintest = if layer.screen.is_some() { FAINTEST_SCREEN } else { FAINTEST };
        let opacity = (MAX_SOLID_LINES / alike.sum::<usize>() as f32).sqrt().clamp(faintest, 1.0);
        let (class, screen, stroke) = (<&str>::from(layer.kind), layer.screen_attribute(), layer.stroke());
        writeln!(out, r#"<g class="links {class}"{screen} {stroke} stroke-opacity="{opacity:.2}">"#)?;
        if layer.kind == LinkKind::Observed && layer.screen.is_some() {
            writeln!(out, "<title>{}</title>", Xml(&layer.caption))?;
        }
        for &Line { ends, bow } in &layer.lines {
            let (from, to) = (&self.scene.nodes[ends.0], &self.scene.nodes[ends.1]);
            write!(out, r#"<path d="M{} {}"#, px(from.x), px(from.y))?;
            if bow != (0.0, 0.0) {
                write!(out, "Q{} {}", px(from.x.midpoint(to.x) + bow.0), px(from.y.midpoint(to.y) + bow.1))?;
            }
            writeln!(out, r#" {} {}"/>"#, px(to.x), px(to.y))?;
        }
        writeln!(out, "</g>")
    }

    fn write_nodes(&self, panel: &Panel, heading: &Heading, out: &mut impl Write) -> io::Result<()> {
        let (outline, tint) = heading.colours;
        writeln!(
            out,
            r#"<g class="nodes" data-outline="{outline}" data-tint="{tint}" font-size="{LABEL_SIZE}" text-anchor="middle">"#
        )?;
        for node in &self.scene.nodes[panel.nodes.clone()] {
            let paint = self.compute_paint(heading, node.protein);
            let score = self
                .get_score(node.protein)
                .map(|score| format!(": {}", format_number(score)))
                .unwrap_or_default();
            let (half_width, half_height) = (px(node.width / 2.0), px(NODE_HEIGHT / 2.0));
            writeln!(
                out,
                r#"<g data-protein="{}" transform="translate({} {})"><title>{}{score}</title><rect x="-{half_width}" y="-{half_height}" width="{}" height="{}" {paint}/><text y="4">{}</text></g>"#,
                node.protein,
                px(node.x),
                px(node.y),
                Xml(self.graph.name(node.protein)),
                2 * half_width,
                2 * half_height,
                Xml(&clipped(self.graph.label(node.protein), LABEL_LETTERS)),
            )?;
        }
        writeln!(out, "</g>")
    }
}
