//! BioGRID's TAB 2.0 and TAB 3.0, in which a row is one piece of evidence.

use foldhash::HashSet;

use super::assays::Assay;
use super::builder::{Builder, NameRole};
use super::collector::Collector;
use super::dropped::Dropped;
use super::vocabulary;
use crate::identifier::is_missing;
use crate::options::Throughput;
use crate::schema::End::{A, B};
use crate::schema::{Role, Schema};
use crate::text::{Error, Row, Rows, excerpt, normalize_header};
use crate::{Identifier, Setting};

/// The names that a row gives each of its genes.
const NAMES: [NameRole; 7] = [
    NameRole::Official(Identifier::Biogrid),
    NameRole::Official(Identifier::Entrez),
    NameRole::Official(Identifier::Systematic),
    NameRole::Official(Identifier::Symbol),
    NameRole::Synonym,
    NameRole::Official(Identifier::Uniprot),
    NameRole::Official(Identifier::Refseq),
];
/// How many of [`NAMES`] can identify a gene, and how many precede the long free-text columns.
const KEY_NAMES: usize = 4;
const EARLY_NAMES: usize = 5;

/// A column that the file lacks. Its fields read as empty.
const ABSENT: usize = usize::MAX;

struct Layout {
    names: [[usize; 2]; NAMES.len()],
    evidence: usize,
    assay: usize,
    kind: usize,
    publication: usize,
    throughput: usize,
    taxids: [usize; 2],
    organisms: [usize; 2],
}

impl Layout {
    fn new(schema: &Schema) -> Self {
        let find = |role| schema.find_column(role).unwrap_or(ABSENT);
        let find_name = |name, end| match name {
            NameRole::Official(kind) => find(Role::Protein(end, Some(kind))),
            _ => find(Role::Aliases(end)),
        };
        Self {
            names: NAMES.map(|name| [A, B].map(|end| find_name(name, end))),
            evidence: find(Role::RowId),
            assay: find(Role::Assay),
            kind: find(Role::InteractionType),
            publication: find(Role::Publication),
            throughput: find(Role::Throughput),
            taxids: [A, B].map(Role::Taxid).map(find),
            organisms: [A, B].map(Role::Organism).map(find),
        }
    }

    /// The columns that identify the genes.
    fn key(&self) -> Option<[usize; 2]> {
        self.names[..KEY_NAMES].iter().copied().find(|columns| !columns.contains(&ABSENT))
    }

    /// The last column that every row is judged by.
    fn find_last_filtered_column(&self) -> usize {
        let singles = [self.evidence, self.assay, self.kind, self.publication, self.throughput];
        let columns = self.names[..EARLY_NAMES].iter().flatten().chain(&self.taxids).chain(&singles);
        columns.copied().filter(|&column| column != ABSENT).max().unwrap_or(0)
    }
}

fn is_header<'a>(mut fields: impl Iterator<Item = &'a str>) -> bool {
    fields.any(|field| normalize_header(field) == "experimentalsystemtype")
}

pub(super) fn read(rows: &mut Rows, schema: &Schema, collector: &mut Collector) -> Result<(), Error> {
    let layout = Layout::new(schema);
    schema.skip_preamble(rows)?;
    collector.shown = vec![Identifier::Symbol, Identifier::Systematic];
    if layout.throughput != ABSENT {
        collector.record_options(&[Setting::Throughput]);
    }

    let separator = rows.separator();
    let mut reader = Reader {
        last: layout.find_last_filtered_column(),
        layout,
        collector,
        cross_species: HashSet::default(),
    };
    rows.only_first(reader.last + 1);
    while let Some(row) = rows.next_row()? {
        let kind = row.get(reader.layout.kind);
        let is_genetic = kind.eq_ignore_ascii_case("genetic");
        if is_genetic || kind.eq_ignore_ascii_case("physical") {
            reader.evidence(&row, is_genetic, || separator.split(row.line.text))?;
        } else if !row.is_comment() && !is_header(row.iter()) {
            let found = excerpt(if kind.is_empty() { row.line.text } else { kind });
            return Err(row.error(format!(
                "expected \"physical\" or \"genetic\" as the system type, but found {found}"
            )));
        }
    }
    Ok(())
}

struct Reader<'a, 'b> {
    layout: Layout,
    last: usize,
    collector: &'a mut Collector<'b>,
    /// Rows between species, which the archive of organisms has once for each.
    cross_species: HashSet<u64>,
}

impl Reader<'_, '_> {
    /// Takes one row. `split_all_fields` splits the whole of it, which few rows need.
    #[inline]
    fn evidence(
        &mut self,
        row: &Row,
        is_genetic: bool,
        split_all_fields: impl Fn() -> Vec<String>,
    ) -> Result<(), Error> {
        let Self { layout, collector, .. } = self;
        if row.get(self.last).is_empty() && row.width() <= self.last && layout.taxids[1] < self.last {
            return Err(row.error(format!("the row {} is cut short", excerpt(row.line.text))));
        }
        let taxid = |column: usize| match row.get(column) {
            _ if column == ABSENT => Ok(None),
            "-" => Ok(None),
            field => {
                field.parse().map(Some).map_err(|_| row.error(format!("{} is not a taxid", excerpt(field))))
            }
        };
        let taxids = [taxid(layout.taxids[0])?, taxid(layout.taxids[1])?];
        if taxids[0] != taxids[1]
            && row.get(layout.evidence).parse().is_ok_and(|id| !self.cross_species.insert(id))
        {
            collector.reject(Dropped::Repeated);
            return Ok(());
        }
        let organism =
            |end: usize| split_all_fields().get(layout.organisms[end]).cloned().unwrap_or_default();
        collector.count_species(taxids, row, organism)?;

        let assay = row.get(layout.assay);
        let describe = || {
            let default = if is_genetic {
                Some(Dropped::Genetic)
            } else {
                assay.to_uppercase().ends_with("-RNA").then_some(Dropped::Rna)
            };
            Assay { names: vec![assay], terms: vocabulary::list_system_terms(assay, is_genetic), default }
        };
        let options = collector.options;
        let keys = layout.key().unwrap_or([ABSENT; 2]).map(|column| row.get(column));
        let has_missing_key = keys.iter().any(|key| is_missing(key));
        let is_other_throughput =
            options.throughput.is_some_and(|requested| !layout.has_throughput(row, requested));
        let drop_reason = collector
            .assays
            .get_drop_reason((assay, is_genetic), describe)
            .or(is_other_throughput.then_some(Dropped::Throughput))
            .or(has_missing_key.then_some(Dropped::NoInteractor));
        let outcome = match collector.builder(taxids) {
            Ok(builder) if !has_missing_key => {
                // Dropped rows name genes too, and those names must not pass for synonyms of others.
                let ends = [builder.protein(keys[0], row)?, builder.protein(keys[1], row)?];
                layout.describe(builder, ends, row, &split_all_fields);
                if drop_reason.is_none() {
                    builder.edge(ends, 1.0, row)?;
                    builder.cite(ends, row.get(layout.publication).trim_start_matches("PUBMED:"));
                }
                drop_reason
            }
            outcome => drop_reason.or(outcome.err()),
        };
        if let Some(reason) = outcome {
            collector.reject(reason);
        }
        Ok(())
    }
}

impl Layout {
    fn has_throughput(&self, row: &Row, requested: Throughput) -> bool {
        let word = if requested == Throughput::Low { "low" } else { "high" };
        let matches =
            |label: &str| label.trim().get(..word.len()).is_some_and(|w| w.eq_ignore_ascii_case(word));
        self.throughput == ABSENT || row.get(self.throughput).split('|').any(matches)
    }

    #[inline]
    fn describe(
        &self,
        builder: &mut Builder,
        ends: [u32; 2],
        row: &Row,
        split_all_fields: &impl Fn() -> Vec<String>,
    ) {
        for (end, protein) in ends.into_iter().enumerate() {
            // The accessions follow from the gene, so the names before them tell whether anything is new.
            let early: [_; KEY_NAMES - 1] = std::array::from_fn(|name| row.get(self.names[name + 1][end]));
            if builder.is_new_description(protein, early) {
                let fields = split_all_fields();
                for (&role, columns) in NAMES.iter().zip(&self.names) {
                    for name in fields.get(columns[end]).into_iter().flat_map(|list| list.split('|')) {
                        builder.name(protein, role, name);
                    }
                }
            }
        }
    }
}
