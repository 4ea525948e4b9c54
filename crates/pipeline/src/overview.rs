//! A run's record, put into words and tables for the report.

use asmodel_core::{Clustering, Resolution, Solve, Status};
use asmodel_evaluation::{ENRICHED_P_VALUE, EnrichmentSummary, MATCH_AFFINITY, Score};
use asmodel_inputs::Summary;
use asmodel_report::{Overview, Table, counted, grouped};

use crate::paragraph;
use crate::record::{CuratedFile, Evaluated, Outcome, Record};

/// Enough of a checksum to tell files apart by eye. `run.json` has the rest.
const CHECKSUM_DIGITS: usize = 12;
const NONE: &str = "–";

pub(crate) fn overview(record: &Record, result: &Clustering) -> Overview {
    let inputs = &record.inputs;
    let spectrum = |solve: &Solve| solve.eigenvalues.clone();
    Overview {
        version: record.version.into(),
        warnings: remove_directories(&record.warnings, inputs, &record.standards),
        tables: vec![
            networks(record),
            lists(record),
            scores(record),
            enrichment(record),
            matches(inputs),
            species(inputs),
            files(inputs, &record.standards),
            all_left_out(record),
            settings(record),
        ],
        spectra: record.solver.iter().map(spectrum).collect(),
        phases: record.seconds.phases().to_vec(),
        methods: paragraph::methods(record),
        downloads: crate::cluster_tables::render_tables(result, None),
    }
}

pub(crate) fn table<const N: usize>(
    title: &'static str,
    note: impl Into<String>,
    columns: [&'static str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Table {
    Table { title, note: note.into(), columns: columns.into(), rows: rows.map(Vec::from).collect() }
}

fn percent(part: usize, whole: usize) -> String {
    format!("{}%", 100 * part / whole.max(1))
}

/// A report is shared, and a folder's name can be private.
fn file_name(path: &str) -> String {
    path.rsplit(std::path::is_separator).next().unwrap_or(path).into()
}

/// `warnings` with the path of each input replaced by its file name.
pub(crate) fn remove_directories(
    warnings: &[String],
    inputs: &Summary,
    standards: &[CuratedFile],
) -> Vec<String> {
    let paths = inputs.files.iter().map(|file| &file.path).chain(standards.iter().map(|file| &file.path));
    let mut paths: Vec<&String> = paths.collect();
    // One path can be the end of another.
    paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
    let shorten = |warning: &String| {
        paths.iter().fold(warning.clone(), |text, path| text.replace(*path, &file_name(path)))
    };
    warnings.iter().map(shorten).collect()
}

fn networks(Record { inputs, networks, .. }: &Record) -> Table {
    let rows = inputs.networks.iter().zip(networks).map(|(input, outcome)| {
        let taxid = input.taxid.map(|taxid| format!(" (taxid {taxid})")).unwrap_or_default();
        [
            format!("{}{taxid}", input.name),
            grouped(input.proteins),
            grouped(input.interactions),
            if input.weighted { "yes" } else { "no" }.into(),
            if networks.len() > 1 { percent(input.linked_proteins, input.proteins) } else { NONE.into() },
            grouped(outcome.complexes),
        ]
    });
    let note = match inputs.links {
        0 => String::new(),
        links => format!("Joined by {}. A linked protein has at least one.", counted(links, "homology link")),
    };
    table("Networks", note, ["Network", "Proteins", "Interactions", "Weights", "Linked", "Complexes"], rows)
}

fn lists(Record { species, networks, .. }: &Record) -> Table {
    let rows = species.iter().map(|list| {
        let [known, extended, novel] = Status::ALL
            .map(|status| list.status.get(status.name()).map_or(NONE.into(), |&count| grouped(count)));
        let [proteins, complexes, parts, borrowed] =
            [list.proteins, list.complexes, list.parts, list.only_borrowed].map(grouped);
        [list.name.clone(), proteins, complexes, parts, borrowed, known, extended, novel]
    });
    let pooled = species.iter().filter(|list| list.networks.len() > 1).flat_map(|list| &list.networks);
    let weights: Vec<_> =
        pooled.map(|&index| format!("{} {:.2}", networks[index].name, networks[index].reliability)).collect();
    let note = if weights.is_empty() {
        String::new()
    } else {
        format!(
            "The networks of one species give one list, and count by their reliability: {}.",
            weights.join(", ")
        )
    };
    let columns = [
        "Networks",
        "Distinct proteins",
        "Complexes",
        "Parts of others",
        "Only borrowed",
        "Known",
        "Extended",
        "Novel",
    ];
    table("Complexes of each species", note, columns, rows)
}

/// Each network's name, with the name and measure of each kind of cluster.
fn measures<'a, S: 'a, M: 'a>(
    record: &'a Record,
    select: impl Fn(&'a Outcome) -> &'a Option<Evaluated<S, M>>,
) -> impl Iterator<Item = (String, String, &'a S, &'a M)> {
    let evaluated =
        record.networks.iter().filter_map(move |network| Some((network, select(network).as_ref()?)));
    evaluated.flat_map(|(network, Evaluated { summary, complexes, modules })| {
        [("complexes", complexes), ("modules", modules)]
            .map(|(kind, measure)| (network.name.clone(), kind.into(), summary, measure))
    })
}

fn scores(record: &Record) -> Table {
    let merged = record.species.iter().filter(|list| list.networks.len() > 1);
    let merged =
        merged.filter_map(|list| Some((list.name.clone(), "complexes".into(), list.reference.as_ref()?)));
    let each = measures(record, |network| &network.reference)
        .map(|(network, kind, _, score)| (network, kind, score));
    let rows = merged.chain(each).map(|(network, kind, score)| {
        let &Score { precision, recall, f, matching_ratio, matched, reference, .. } = score;
        let [precision, recall, f, ratio] =
            [precision, recall, f, matching_ratio].map(|share| format!("{share:.3}"));
        [
            network,
            kind,
            format!("{} of {}", grouped(matched), grouped(reference)),
            precision,
            recall,
            f,
            ratio,
        ]
    });
    let note = format!(
        "Sets of at least {} count. Two match when their neighbourhood affinity is above {MATCH_AFFINITY}.",
        counted(record.parameters.min_size, "protein")
    );
    let columns = ["Network", "Clusters", "Known ones found", "Precision", "Recall", "F", "Matching ratio"];
    table("Scores against known complexes", note, columns, rows)
}

fn enrichment(record: &Record) -> Table {
    let rows = measures(record, |network| &network.annotations).map(|(network, kind, joined, measure)| {
        let &EnrichmentSummary { clusters, enriched_clusters, enriched_terms } = measure;
        let enriched = format!("{} of {}", grouped(enriched_clusters), grouped(clusters));
        [network, kind, enriched, grouped(enriched_terms), percent(joined.annotated, joined.proteins)]
    });
    let note = format!("Here a cluster or term counts as enriched at p < {ENRICHED_P_VALUE}, uncorrected.");
    table("GO enrichment", note, ["Network", "Clusters", "Enriched", "Terms", "Proteins annotated"], rows)
}

fn matches(inputs: &Summary) -> Table {
    let rows = inputs.similarity.iter().flat_map(|file| {
        // Among many species, a file is meant for only some.
        let is_relevant = |&(_, &matched): &(_, &usize)| matched > 0 || inputs.networks.len() <= 2;
        inputs.networks.iter().zip(&file.matched_proteins).filter(is_relevant).map(|(network, &matched)| {
            [
                file_name(&file.path),
                network.name.clone(),
                grouped(matched),
                percent(matched, network.proteins),
            ]
        })
    });
    let note = "How many of each network's proteins a file of similarities or sequences names.";
    table("Match rates", note, ["File", "Network", "Proteins", "Share"], rows)
}

fn species(inputs: &Summary) -> Table {
    let rows = inputs.species.iter().map(|pair| {
        [pair.networks.join(" and "), if pair.same { "one" } else { "two" }.into(), pair.reason.clone()]
    });
    let note = "Within one species, the same identifier is the same protein.";
    table("Species", note, ["Networks", "Species", "Because"], rows)
}

pub(crate) fn files(inputs: &Summary, standards: &[CuratedFile]) -> Table {
    let short = |checksum: &str| checksum.chars().take(CHECKSUM_DIGITS).collect();
    let read = inputs.files.iter().map(|file| {
        let source = &file.provenance;
        let filters = source.filters.iter().map(|(option, value)| format!("; {option} {value}"));
        let format = source.format.clone() + &filters.collect::<String>();
        [file_name(&file.path), format, grouped(source.rows), short(&source.sha256)]
    });
    let curated = standards.iter().map(|file| {
        [
            file_name(&file.path),
            "for evaluation".into(),
            NONE.into(),
            short(file.sha256.as_deref().unwrap_or(NONE)),
        ]
    });
    table("Files", "", ["File", "Read as", "Rows", "SHA-256 begins"], read.chain(curated))
}

pub(crate) fn left_out(inputs: &Summary) -> Table {
    let mut counts = Vec::new();
    for file in &inputs.files {
        let dropped = file.provenance.dropped.iter();
        counts.extend(dropped.map(|(reason, &rows)| (&file.path, format!("rows: {reason}"), rows)));
        counts.push((
            &file.path,
            "proteins left without an interaction".into(),
            file.provenance.isolated_proteins,
        ));
    }
    for file in &inputs.similarity {
        counts.extend(
            file.dropped_pairs.iter().map(|(reason, &pairs)| (&file.path, format!("pairs: {reason}"), pairs)),
        );
        counts.push((&file.path, "names that fit several proteins".into(), file.ambiguous_names as u64));
    }
    let rows = counts
        .into_iter()
        .filter(|row| row.2 > 0)
        .map(|(path, what, count)| [file_name(path), what, grouped(count)]);
    table("Left out", "", ["File", "What", "Count"], rows)
}

/// What was left out of the networks and similarities, and then of the references and annotations.
fn all_left_out(record: &Record) -> Table {
    let mut table = left_out(&record.inputs);
    for Outcome { name, reference, annotations, .. } in &record.networks {
        let mut add = |files: &[String], counts: &[(&str, usize)]| {
            let files = files.iter().map(|path| file_name(path)).collect::<Vec<_>>().join(", ");
            let row = |&(what, count): &(&str, usize)| {
                vec![files.clone(), format!("for {name}, {what}"), grouped(count)]
            };
            table.rows.extend(counts.iter().filter(|(_, count)| *count > 0).map(row));
        };
        if let Some(Evaluated { summary, .. }) = reference {
            let counts = [
                ("complexes of other species", summary.other_species),
                (
                    "complexes that are too small in the network, or repeated",
                    summary.listed - summary.complexes,
                ),
                ("proteins that the network lacks", summary.proteins - summary.proteins_in_network),
            ];
            add(&summary.files, &counts);
        }
        if let Some(Evaluated { summary, .. }) = annotations {
            let counts = [
                ("rows of excluded evidence", summary.excluded_rows),
                ("rows that say NOT", summary.negated_rows),
                ("rows that say there are no data (ND)", summary.no_data_rows),
                ("obsolete terms", summary.obsolete_terms),
                ("terms that the ontology lacks", summary.unknown_terms),
                ("proteins whose name is a synonym of several genes", summary.ambiguous),
            ];
            add(&summary.files, &counts);
        }
    }
    table
}

fn settings(Record { parameters, seed, solver, .. }: &Record) -> Table {
    let resolution = match &parameters.resolution {
        Resolution::Count { k, k_reason: Some(reason) } => ("k", format!("{k}: {reason}")),
        Resolution::Count { k, k_reason: None } => ("k", k.to_string()),
        Resolution::Inflation { inflation, .. } => ("Inflation", inflation.to_string()),
    };
    let mut rows = vec![
        ("Method", parameters.method.name().into()),
        resolution,
        ("Least score of a complex", parameters.min_score.to_string()),
        ("Largest FDR of a complex", parameters.max_fdr.to_string()),
        ("Seed", seed.to_string()),
    ];
    rows.extend(parameters.without.iter().map(|ingredient| ("Without", ingredient.name().into())));
    rows.extend(solver.iter().map(|Solve { statistics: work, components, .. }| {
        let components = counted(*components, "component");
        (
            "Eigensolver",
            format!("{} on {components}, worst residual {:.1e}", work.solver, work.worst_residual),
        )
    }));
    table("Settings", "", ["Setting", "Value"], rows.into_iter().map(|(name, value)| [name.into(), value]))
}
