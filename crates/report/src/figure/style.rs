//! The colours and patterns of figures.
//!
//! Colours are Okabe & Ito's and Tol's, for colour-blind readers. Kinds of protein and of link differ by pattern too.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use super::subgraph::LinkKind;

pub const INK: &str = "#1c2430";
pub const MUTED_INK: &str = "#5b6573";
/// Half of a node's height, which makes its ends round.
const CORNER_RADIUS: u32 = 10;

/// Each map's outline and fill, repeating after the last.
const MAP_COLOURS: [(&str, &str); 5] = [
    ("#0072b2", "#cfe5f3"),
    ("#009e73", "#cdeee3"),
    ("#e69f00", "#fbebc8"),
    ("#56b4e9", "#e6f4fc"),
    ("#4d4d4d", "#f8f3b4"),
];
/// The colours of the lines of screens. More could not be told apart.
pub const SCREEN_COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#882255", "#56b4e9", "#999933", "#332288"];
/// For screens that have no colour of their own, and for marks in a legend that stand for any map.
pub const NEUTRAL: (&str, &str) = ("#7d8794", "#dde1e7");
/// The outline of an inferred member, which is the colour of a borrowed interaction, and its fill.
const INFERRED: (&str, &str) = ("#d55e00", "#fdeee2");

/// The outline and fill of the map with this index.
pub fn map_colours(map: usize) -> (&'static str, &'static str) {
    MAP_COLOURS[map % MAP_COLOURS.len()]
}

/// The presentation attributes of a protein's box. It displays and serialises under their SVG names.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Paint {
    pub rx: u32,
    pub fill: Cow<'static, str>,
    pub stroke: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke_width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke_dasharray: Option<&'static str>,
}

impl fmt::Display for Paint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, r#"rx="{}" fill="{}" stroke="{}""#, self.rx, self.fill, self.stroke)?;
        self.stroke_width.iter().try_for_each(|width| write!(out, r#" stroke-width="{width}""#))?;
        self.stroke_dasharray.iter().try_for_each(|dashes| write!(out, r#" stroke-dasharray="{dashes}""#))
    }
}

/// What a protein is to the cluster in whose figure it stands. It converts to its caption in the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
pub enum Mark {
    Member,
    Attachment,
    /// Its own species does not observe it with another member.
    #[strum(to_string = "Inferred member")]
    Inferred,
    #[strum(to_string = "Inferred attachment")]
    InferredAttachment,
    #[strum(to_string = "Homologue, not a member")]
    Homologue,
    /// In a comparison: it has left the complex on this side.
    #[strum(to_string = "Measured, but not in the complex")]
    Absent,
    /// In a comparison: this side has no interaction of it at all.
    #[strum(to_string = "Not measured")]
    Unmeasured,
}

impl Mark {
    /// Its look in a panel of these colours.
    pub fn get_paint(self, (outline, tint): (&'static str, &'static str)) -> Paint {
        let (fill, stroke, stroke_width, stroke_dasharray) = match self {
            Self::Member => (tint, outline, None, None),
            Self::Attachment => (tint, outline, None, Some("4 3")),
            Self::Inferred => (INFERRED.1, INFERRED.0, None, None),
            Self::InferredAttachment => (INFERRED.1, INFERRED.0, None, Some("4 3")),
            Self::Homologue => ("#fff", outline, None, None),
            Self::Absent => ("#fff", "#d55e00", Some(2), None),
            Self::Unmeasured => ("#f8f9fb", NEUTRAL.0, None, Some("1 3")),
        };
        Paint { rx: CORNER_RADIUS, fill: fill.into(), stroke, stroke_width, stroke_dasharray }
    }
}

impl LinkKind {
    pub fn colour(self) -> &'static str {
        match self {
            Self::Observed => "#48515e",
            Self::Borrowed => "#d55e00",
            Self::Homology => "#cc79a7",
        }
    }

    pub(super) fn caption(self) -> &'static str {
        match self {
            Self::Observed => "Observed interaction",
            Self::Borrowed => "Borrowed interaction",
            Self::Homology => "Best homologue",
        }
    }

    pub(super) fn pattern(self) -> &'static str {
        match self {
            Self::Observed => r#"stroke-width="1.2""#,
            Self::Borrowed => r#"stroke-width="1.3" stroke-dasharray="6 4""#,
            Self::Homology => r#"stroke-width="1.7" stroke-dasharray="0.1 4" stroke-linecap="round""#,
        }
    }
}
