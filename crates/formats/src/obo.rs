//! Ontologies in OBO format.
//!
//! Only the tags that enrichment needs are read. The rest of a release, mostly definitions and synonyms, is
//! skipped unparsed.

use std::path::Path;

pub use asmodel_evaluation::{Stanza, Term};

use crate::text::{self, Error, Lines, excerpt};

/// Reads the terms of the file at `path`.
pub fn read(path: &Path) -> Result<Vec<Stanza>, Error> {
    parse(text::open(path)?)
}

fn parse(mut lines: Lines) -> Result<Vec<Stanza>, Error> {
    let mut stanzas: Vec<Stanza> = Vec::new();
    let mut default_aspect = String::new();
    let (mut in_term, mut opened_at) = (false, None);
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim();
        if text.starts_with('[') {
            if opened_at.is_some() {
                break;
            }
            in_term = text.eq_ignore_ascii_case("[Term]");
            if in_term {
                let term = Term { aspect: default_aspect.clone(), ..Term::default() };
                stanzas.push(Stanza { term, ..Stanza::default() });
                opened_at = Some(line.number);
            }
            continue;
        }
        let Some((tag, value)) = text.split_once(':') else {
            if in_term && !text.is_empty() && !text.starts_with(['!', '#']) {
                return Err(
                    line.error(format!("expected a tag, a colon and a value, found {}", excerpt(text)))
                );
            }
            continue;
        };
        // A qualifier in braces and a comment may follow the words that matter.
        let mut words = value.split_whitespace();
        let mut word = || words.next().unwrap_or_default().to_owned();
        match (tag, stanzas.last_mut().filter(|_| in_term)) {
            ("default-namespace", None) => default_aspect = word(),
            ("id", Some(stanza)) => (stanza.term.id, opened_at) = (word(), None),
            ("name", Some(stanza)) => stanza.term.name = value.trim().replace('\t', " "),
            ("namespace", Some(stanza)) => stanza.term.aspect = word(),
            ("alt_id", Some(stanza)) => stanza.alt_ids.push(word()),
            ("is_a", Some(stanza)) => stanza.parents.push(word()),
            ("relationship", Some(stanza)) => {
                if matches!(word().as_str(), "part_of" | "BFO:0000050") {
                    stanza.parents.push(word());
                }
            }
            ("is_obsolete", Some(stanza)) => stanza.obsolete = word() == "true",
            ("replaced_by", Some(stanza)) => stanza.replaced_by.push(word()),
            _ => {}
        }
    }
    if opened_at.is_some() {
        return Err(Error { line: opened_at, ..lines.error("this term has no id") });
    }
    if stanzas.is_empty() {
        return Err(lines.error("has no [Term]; expected an ontology in OBO format, such as go-basic.obo"));
    }
    Ok(stanzas)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_terms_and_their_upward_relations_are_read() {
        let text = "default-namespace: go\n\n[Term]\nid: GO:1\nname: a: b\nalt_id: GO:9\nis_a: GO:2 {x=\"y\"} ! two\n\
                    relationship: part_of GO:3 ! three\nrelationship: has_part GO:4\n\n\
                    [Typedef]\nid: part_of\nis_a: overlaps\n";
        let term = Term { id: "GO:1".into(), name: "a: b".into(), aspect: "go".into() };
        let (parents, alt_ids) = (vec!["GO:2".into(), "GO:3".into()], vec!["GO:9".into()]);
        let expected = Stanza { term, parents, alt_ids, ..Stanza::default() };
        assert_eq!(parse(Lines::from_text("go", text)).unwrap(), [expected]);
    }

    #[test]
    fn faults_are_named() {
        let fault = |text| parse(Lines::from_text("go", text)).unwrap_err().to_string();
        assert_eq!(fault("\n[Term]\nname: x\n[Term]\nid: GO:1"), "go, line 2: this term has no id");
        assert!(fault("a\tb\n").contains("OBO"));
    }
}
