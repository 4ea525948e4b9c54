//! Text for people, and text inside markup.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// `number` with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut digits = number.to_string();
    for end in (1..=digits.len().saturating_sub(3)).rev().step_by(3) {
        digits.insert(end, ',');
    }
    digits
}

/// "1 complex", "1,200 complexes": `count` and the regular English `noun`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}

/// `text`, cut to at most `letters` with an ellipsis.
pub(crate) fn clipped(text: &str, letters: usize) -> Cow<'_, str> {
    if text.chars().nth(letters).is_none() {
        return text.into();
    }
    text.chars().take(letters - 1).chain(['…']).collect()
}

/// `text`, cut to at most `max_length` characters so that it still differs from the `others` that it begins like.
pub(crate) fn abbreviate<'a, 'b>(
    text: &'a str,
    others: impl Iterator<Item = &'b str>,
    max_length: usize,
) -> Cow<'a, str> {
    let characters: Vec<char> = text.chars().collect();
    let count_common = |other: &str| other.chars().zip(&characters).take_while(|(a, b)| a == *b).count();
    let common_length = others.filter(|&other| other != text).map(count_common).max().unwrap_or(0);
    if characters.len() <= max_length || 2 * common_length < max_length || max_length < 3 {
        return clipped(text, max_length);
    }
    // The tail starts at the word in which the texts first differ, or at least a third of the room before that.
    let word_start = characters[..common_length]
        .iter()
        .rposition(|letter| !letter.is_alphanumeric())
        .map_or(0, |index| index + 1);
    let tail: String = characters[word_start.max(common_length - max_length / 3)..].iter().collect();
    let tail = clipped(&tail, max_length - 1);
    characters[..max_length - 1 - tail.chars().count()]
        .iter()
        .copied()
        .chain(['…'])
        .chain(tail.chars())
        .collect()
}

/// The width of `text` in Arial of `size`, a little generously, since viewers substitute fonts.
pub(crate) fn width(text: &str, size: f32) -> f32 {
    let ems = |letter| match letter {
        'I' | 'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' | '|' => 0.33,
        'M' | 'W' | 'm' | 'w' | '@' | '%' => 0.95,
        'A'..='Z' => 0.72,
        _ if char::is_ascii(&letter) => 0.57,
        _ => 1.0,
    };
    size * text.chars().map(ems).sum::<f32>()
}

/// `text` in lines that are at most `room` wide in type of `size`, but for any single word that is wider.
pub(crate) fn wrapped(text: &str, size: f32, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if width(line, size) + width(" ", size) + width(word, size) <= room => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// Displays as XML character data, in content or in an attribute.
pub(crate) struct Xml<'a>(pub &'a str);

impl Display for Xml<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(letter)),
            // XML 1.0, section 2.2, allows these in no form.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(letter),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
        assert_eq!([counted(1, "complex"), counted(2, "complex")], ["1 complex", "2 complexes"]);
    }

    #[test]
    fn clipping_counts_letters() {
        assert_eq!([clipped("αβγ", 3), clipped("αβγδ", 3)], ["αβγ", "αβ…"]);
    }

    #[test]
    fn abbreviation_keeps_what_tells_names_apart() {
        let names =
            ["HEK293_whole-cell_DMSO_replicate_1", "HEK293_whole-cell_rapamycin", "a_much_longer_other_name"];
        let abbreviated = names.map(|name| abbreviate(name, names.into_iter(), 16));
        assert_eq!(abbreviated, ["…DMSO_replicate…", "HEK293…rapamycin", "a_much_longer_o…"]);
    }

    #[test]
    fn wrapping_loses_no_word() {
        let text = "regulation of transcription by RNA polymerase II (4 of 14)";
        let lines = wrapped(text, 10.0, 100.0);
        assert!(lines.len() > 2 && lines.iter().all(|line| width(line, 10.0) <= 100.0));
        assert_eq!(lines.join(" "), text);
    }

    #[test]
    fn markup_and_control_characters_become_text() {
        assert_eq!(Xml("<a&\"\u{1}").to_string(), "&#60;a&#38;&#34;\u{fffd}");
    }
}
