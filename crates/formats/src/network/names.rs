//! Cells that stand where a protein should and are not one: groups, chemicals, numbers and names with a weight.

use asmodel_graph::spelling;
use foldhash::HashSet;

use crate::identifier::is_integer;
use crate::text::{excerpt, is_number};
use crate::{Diagnostic, Hint, Setting};

/// How the identifiers of chemicals and RNAs begin, before their number.
const OTHER_MOLECULES: [&str; 12] = [
    "chebi:",
    "chebi_",
    "chembl",
    "pubchem:",
    "pubchem.compound:",
    "cid:",
    "cidm",
    "cids",
    "hmdb",
    "drugbank:db",
    "urs0",
    "cpx-",
];
/// The prefixes of decoys and contaminants in MaxQuant, FragPipe, DIA-NN and cRAP, in lower case.
const CONTAMINANTS: [&str; 11] = [
    "rev__",
    "con__",
    "contam_",
    "contaminant_",
    "cont_",
    "sp|cont_",
    "rev_sp|",
    "rev_tr|",
    "rev_contam_",
    "decoy_",
    "crap-",
];
/// A column is of one kind of identifier if this share of its names are.
const UNIFORM: f64 = 0.9;

/// Whether `name` is a chemical, an RNA or an artefact of a search engine.
pub(super) fn is_other_molecule(name: &str) -> bool {
    /// Shorter numbers may end a gene's symbol.
    const DIGITS: usize = 2;
    let is_numbered = |prefix: &&str| {
        name.split_at_checked(prefix.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(prefix)
                && rest.starts_with(|c: char| c.is_ascii_digit())
                && (rest.len() >= DIGITS || prefix.ends_with(':'))
        })
    };
    OTHER_MOLECULES.iter().any(is_numbered) || name.starts_with("COMPLEX:") || is_contaminant(name)
}

/// Whether a search engine marked `name`, or every member of that protein group, as a decoy or a contaminant.
pub(super) fn is_contaminant(name: &str) -> bool {
    let has_prefix = |member: &str, prefix: &str| {
        member.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    name.split(';').all(|member| CONTAMINANTS.iter().any(|prefix| has_prefix(member.trim(), prefix)))
}

/// The members of a group of proteins that a mass spectrometer or a probe could not tell apart, if `name` is one.
pub(super) fn group_members(name: &str) -> Option<Vec<&str>> {
    let is_symbol = |part: &str| {
        part.len() > 2
            && part.starts_with(char::is_uppercase)
            && part.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
    };
    // `ADE5,7` and `sp|P04637|P53_HUMAN` are one protein each.
    let divides = |separator: &&str| {
        let mut parts = name.split(*separator).map(str::trim);
        name.contains(separator)
            && match *separator {
                ";" | "///" => true,
                "," | "/" => parts.all(is_symbol),
                "|" => {
                    parts.clone().all(spelling::is_species_specific)
                        || parts.all(|part| {
                            is_symbol(part) && !spelling::is_species_specific(part) && !part.contains('_')
                        })
                }
                _ => parts.all(spelling::is_species_specific),
            }
    };
    let separator = [";", "///", ",", "/", "|", " "].into_iter().find(divides)?;
    Some(name.split(separator).map(str::trim).filter(|part| !part.is_empty()).collect())
}

/// Why the `names` of a network cannot all be proteins, if a weight has got among them.
pub(super) fn stray_weight(names: &[String]) -> Option<String> {
    let is_fraction = |text: &str| text.contains('.') && is_number(text);
    let numbers = names.iter().filter(|name| is_number(name)).count();
    // Names may all be like `562.1`, but none is like `0.25`.
    let is_stray = |name: &&String| {
        is_fraction(name) && (numbers < names.len() || (name.starts_with("0.") && *name != "0.0"))
    };
    if let Some(number) = names.iter().find(is_stray) {
        return Some(format!("has the number {} where a protein should be", excerpt(number)));
    }
    let ends_in_number = |name: &String| name.ends_with(|c: char| c.is_ascii_digit() || c == ')');
    let split = names.iter().filter(|name| ends_in_number(name)).filter_map(|name| {
        let (stem, weight) = name.trim_end_matches(')').rsplit_once([' ', ',', ';', ':', '=', '(', '|'])?;
        is_number(weight).then_some((name, stem.trim_end_matches([' ', ',', ';', ':']), is_fraction(weight)))
    });
    let split: Vec<_> = split.filter(|(_, stem, _)| !is_number(stem)).collect();
    let known: HashSet<_> = names.iter().filter(|_| !split.is_empty()).map(String::as_str).collect();
    // One `Nav 1.5` or `ADE5,7` is a name. It is not if the file has it bare as well, or has many such.
    let signs = |&(_, stem, is_fraction): &(_, &str, bool)| {
        usize::from(is_fraction) + usize::from(known.contains(stem))
    };
    let suspects: Vec<_> = split.iter().filter(|split| signs(split) > 0).collect();
    let are_many = suspects.len() > 1 && 4 * suspects.len() >= names.len();
    let (name, ..) = suspects.into_iter().find(|split| are_many || signs(split) > 1)?;
    Some(format!("has {}, a name with a number attached; give the weight a column of its own", excerpt(name)))
}

fn kind_of(name: &str) -> &'static str {
    match name {
        _ if is_integer(name) => "numbers",
        _ if spelling::is_yeast_orf(name) => "systematic names",
        _ if spelling::is_accession(spelling::parent(name)) || name.starts_with("sp|") => {
            "UniProt accessions"
        }
        _ if !spelling::is_species_specific(name) => "symbols",
        _ if !name.contains("ENS") => "database identifiers",
        _ if name.contains("G0") => "Ensembl genes",
        _ => "Ensembl proteins",
    }
}

/// What is wrong if the first and the second `ends` of a network's edges are in two kinds of identifier.
pub(super) fn unlike_ends(ends: [Vec<&str>; 2]) -> Option<Diagnostic> {
    let [first, second] = ends.map(|mut names| {
        names.sort_unstable();
        let kind = kind_of(names.get(names.len() / 2)?);
        let alike = names.iter().filter(|name| kind_of(name) == kind).count();
        (alike as f64 >= UNIFORM * names.len() as f64).then(|| (kind, names[names.len() / 2], names.len()))
    });
    let ((a, one, m), (b, other, n)) = (first?, second?);
    (a != b && m.min(n) > 1).then(|| {
        let (one, other) = (excerpt(one), excerpt(other));
        Diagnostic::new(
            format!("names one end by {a}, such as {one}, and the other by {b}, such as {other}, so one protein would count as two"),
            Hint::new("choose two columns of one kind with {}, or these two if that is intended", Setting::Columns),
        )
    })
}
