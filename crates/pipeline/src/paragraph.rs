//! A paragraph for a paper's methods section.

use asmodel_core::{MAX_Q, Method, Resolution, Status};
use asmodel_evaluation::{MATCH_AFFINITY, distinct};
use asmodel_graph::Provenance;
use asmodel_inputs::{FileSummary, NetworkSummary};
use asmodel_report::{counted, grouped};

use crate::record::Record;

const CITATION: &str = "Wang Y, Qian X. Joint clustering of protein interaction networks through Markov random walk. \
                        BMC Syst Biol 8(Suppl 1):S9 (2014). doi:10.1186/1752-0509-8-S1-S9";

pub(crate) fn methods(record: &Record) -> String {
    let sentences = [inputs, filters, modules, complexes, scores, enrichment].map(|say| say(record));
    let sentences: Vec<_> = sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect();
    format!("{}\n\n{CITATION}", sentences.join(" "))
}

/// "a", "a and b", "a, b and c".
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn inputs(Record { version, seed, inputs, .. }: &Record) -> String {
    let (networks, proteomes): (Vec<_>, Vec<_>) =
        inputs.networks.iter().partition(|network| network.interactions > 0);
    let each = listed(networks.iter().map(|NetworkSummary { name, proteins, interactions, .. }| {
        format!("{name} ({}, {})", counted(*proteins, "protein"), counted(*interactions, "interaction"))
    }));
    let mut subject = format!("network{} {each}", if networks.len() > 1 { "s" } else { "" });
    if !proteomes.is_empty() {
        let names = listed(proteomes.iter().map(|proteome| proteome.name.clone()));
        subject += &format!(", and the proteome{} of {names}", if proteomes.len() > 1 { "s" } else { "" });
    }
    let verb = match inputs.networks.len() {
        1 => " was".into(),
        _ => format!(", joined by {}, were", counted(inputs.links, "homology link")),
    };
    format!("The protein interaction {subject}{verb} clustered with asmodel {version} (seed {seed}).")
}

/// The filters and choices with which each file was read, also where that was when it was packed.
fn filters(Record { inputs, .. }: &Record) -> String {
    let filtered = inputs.files.iter().filter(|file| !file.provenance.filters.is_empty());
    let sentence = |file: &FileSummary| {
        let Provenance { file, format, filters, .. } = &file.provenance;
        let filters = listed(filters.iter().map(|(option, value)| format!("{option} = {value}")));
        format!("{file} ({format}) was read with {filters}.")
    };
    let sentences: Vec<_> = filtered.map(sentence).collect();
    distinct(sentences).join(" ")
}

fn modules(record: &Record) -> String {
    let means = match record.parameters.method {
        Method::Asmodel if record.inputs.links > 0 => {
            "a random walk that alternates interactions and homology links"
        }
        Method::Walk => "a random walk on interactions and homology links together",
        Method::Asmodel | Method::Ncut => "the random walk on each network (normalised cut)",
        Method::Mcl => "Markov clustering (van Dongen 2000)",
        Method::Rmcl => "regularised Markov clustering (Satuluri & Parthasarathy 2009)",
    };
    let how = match &record.parameters.resolution {
        Resolution::Count { k, .. } => {
            format!("k-means on the top k = {k} eigenvectors of {means} (Wang & Qian 2014)")
        }
        Resolution::Inflation { inflation, .. } => format!("{means} at inflation {inflation}"),
    };
    format!("The proteins were divided into {} by {how}.", counted(record.modules, "module"))
}

fn complexes(record: &Record) -> String {
    let found = counted(record.complexes(), "complex");
    let borrowing = if record.inputs.links > 0 && record.species.len() > 1 {
        ", with evidence borrowed through homologues"
    } else {
        ""
    };
    let without = listed(record.parameters.without.iter().map(|part| format!("\"{}\"", part.name())));
    let without = if without.is_empty() { without } else { format!(" and without {without}") };
    let mut text = format!(
        "A search for cohesive, possibly overlapping sets{borrowing}{without} gave {found} with a score of at \
         least {} and a false discovery rate of at most {}, estimated from degree-preserving rewirings or, for a network \
         that is transitive by construction, from random geometric graphs.",
        record.parameters.min_score, record.parameters.max_fdr
    );
    if record.species.iter().any(|list| list.networks.len() > 1) {
        text += " Networks of one species gave one list, each weighted by how often the others confirm it.";
    }
    if record.inputs.networks.iter().any(|network| network.proteome_only_proteins > 0) {
        text += " For species with a proteome, the other species' interactions and complexes were transferred through \
                 homologues; members that a species' own interactions do not show are marked as inferred.";
    }
    if record.conserved > 0 {
        let sets = counted(record.conserved, "conserved set");
        text += &format!(" Matching their members by homology across species gave {sets}.");
    }
    text
}

fn scores(record: &Record) -> String {
    if record.networks.iter().all(|network| network.reference.is_none()) {
        return String::new();
    }
    let total = |status: Status| -> usize {
        record.species.iter().filter_map(|list| list.status.get(status.name())).sum()
    };
    let [known, extended, novel] = Status::ALL.map(total).map(grouped);
    format!(
        "Sets of at least {} were compared with reference complexes; a neighbourhood affinity above \
         {MATCH_AFFINITY} counted as a match. Complexes that matched one, or had most of their members in one, were \
         called known ({known}) or, if they added members, extended ({extended}); the others were novel ({novel}).",
        counted(record.parameters.min_size, "protein")
    )
}

fn enrichment(Record { networks, species, parameters, .. }: &Record) -> String {
    if networks.iter().all(|network| network.annotations.is_none()) {
        return String::new();
    }
    let codes = listed(parameters.excluded_evidence.iter().cloned());
    let without = if codes.is_empty() { codes } else { format!(", without evidence of type {codes},") };
    let terms = match parameters.has_ontology {
        true => {
            format!(
                "Gene Ontology terms with an information content of at least {}{without}",
                parameters.min_ic
            )
        }
        false if parameters.min_ic > 0.0 => {
            format!("Gene sets with an information content of at least {}", parameters.min_ic)
        }
        false => "The given gene sets".into(),
    };
    let predicted = match species.iter().map(|list| list.predicted_proteins).sum() {
        0 => String::new(),
        count => format!(
            " For {} without a tested function, the most significant term that most annotated members \
             of the complex share is given as a prediction.",
            counted(count, "protein")
        ),
    };
    format!(
        "{terms} were tested against the proteins of each network or species by the hypergeometric test, with \
         Benjamini-Hochberg correction (q ≤ {MAX_Q}).{predicted}"
    )
}
