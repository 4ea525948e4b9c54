//! What every reader feeds: the filters, the counts of dropped rows, and a builder for each species.

use std::collections::BTreeMap;

use asmodel_graph::{Network, Provenance};

use super::assays::Assays;
use super::builder::{Builder, Built};
use super::dropped::{Dropped, Tally};
use super::species::{Species, group_of, owner, pick_taxids, same_species};
use super::{ALL_TAXA, Contents, Format, Options};
use crate::text::{Error, Row, examples};
use crate::{Diagnostic, Hint, Identifier, Setting};

/// Species accepted in one file. STRING has 12,535.
const MAX_SPECIES: usize = 100_000;

pub(super) struct Collector<'a> {
    pub options: &'a Options,
    pub provenance: Provenance,
    /// The kinds of name to show when none is asked for, by preference.
    pub shown: Vec<Identifier>,
    warnings: Vec<Diagnostic>,
    tally: Tally,
    builders: BTreeMap<Option<u32>, Builder>,
    species: BTreeMap<u32, Species>,
    /// The strain that some rows give for a species.
    strains: BTreeMap<Option<u32>, Option<u32>>,
    rows_with_species: u64,
    pub assays: Assays<'a>,
    /// Whether the file's cells are known to be proteins, as a database's are.
    is_curated: bool,
}

impl<'a> Collector<'a> {
    pub fn new(format: Format, options: &'a Options) -> Self {
        let mut collector = Self {
            options,
            provenance: Provenance::default(),
            shown: Vec::new(),
            warnings: Vec::new(),
            tally: Tally::default(),
            builders: BTreeMap::new(),
            species: BTreeMap::new(),
            strains: BTreeMap::new(),
            rows_with_species: 0,
            assays: Assays::new(options),
            is_curated: matches!(format, Format::Biogrid | Format::Mitab),
        };
        if collector.is_curated {
            collector.record_options(&[Setting::Assay, Setting::ExcludeAssay, Setting::MinPublications]);
            if options.assays.is_empty() {
                collector.provenance.filters.insert("assay".into(), "physical, between proteins".into());
            }
        }
        let studies = match format {
            Format::Biogrid | Format::Mitab => Some("by publications"),
            Format::PullDowns => Some("by purifications"),
            _ => None,
        };
        let weights =
            studies.filter(|_| !options.unweighted).map(|studies| ("weights".into(), studies.into()));
        collector.provenance.filters.extend(weights);
        collector
    }

    /// Records that the reader applies these options, if they were given.
    pub fn record_options(&mut self, options: &[Setting]) {
        let applied = self.options.requested().into_iter().filter(|(option, _)| options.contains(option));
        self.provenance.filters.extend(applied.map(|(option, value)| (option.key().into(), value)));
    }

    pub fn warn(&mut self, warning: impl Into<Diagnostic>) {
        self.warnings.push(warning.into());
    }

    /// Refuses a `row` from a further file of an archive, where files do not say that they belong together.
    #[inline]
    pub fn require_one_member(&self, row: &Row) -> Result<(), Error> {
        match row.line.member {
            0 => Ok(()),
            _ => Err(row.error("the archive holds several files; unzip it and give each network by itself")),
        }
    }

    pub fn reject(&mut self, reason: Dropped) {
        self.tally.add(reason, 1);
    }

    /// Counts a row towards the species of its two ends. `name` gives the name of an end's species.
    #[inline]
    pub fn count_species(
        &mut self,
        taxids: [Option<u32>; 2],
        row: &Row,
        name: impl Fn(usize) -> String,
    ) -> Result<(), Error> {
        let groups = taxids.map(|taxid| taxid.map(group_of));
        if groups[0] != taxids[0] {
            self.strains
                .entry(groups[0])
                .and_modify(|strain| *strain = taxids[0].max(*strain))
                .or_insert(taxids[0]);
        }
        let taxids = groups;
        self.rows_with_species += u64::from(taxids != [None, None]);
        for (end, taxid) in [taxids[0], taxids[1].filter(|_| taxids[0] != taxids[1])].into_iter().enumerate()
        {
            let Some(taxid) = taxid else { continue };
            let new = || Species { taxid, name: name(end), ..Species::default() };
            self.species.entry(taxid).or_insert_with(new).rows += 1;
        }
        if self.species.len() > MAX_SPECIES {
            return Err(row.error(format!("the file is over the limit of {MAX_SPECIES} species")));
        }
        Ok(())
    }

    /// The builder for a row between `taxids`, or why the row is dropped.
    #[inline]
    pub fn builder(&mut self, taxids: [Option<u32>; 2]) -> Result<&mut Builder, Dropped> {
        let Options { taxids: requested, keep_isoforms, .. } = self.options;
        let taxids = match taxids.map(|taxid| taxid.map(group_of)) {
            [Some(a), Some(b)] if a != b && same_species(a, b) => [Some(a.max(b)); 2],
            groups => groups,
        };
        match taxids {
            [Some(a), Some(b)] if a != b => Err(Dropped::CrossSpecies),
            [Some(_), None] | [None, Some(_)] => Err(Dropped::UnknownSpecies),
            [Some(a), _]
                if !requested.is_empty()
                    && !requested.iter().any(|&b| b == ALL_TAXA || same_species(a, b)) =>
            {
                Err(Dropped::OtherSpecies)
            }
            [taxid, _] => Ok(self.builders.entry(taxid).or_insert_with(|| Builder::new(*keep_isoforms))),
        }
    }

    /// The builder of a file that names no species.
    pub fn only_builder(&mut self) -> &mut Builder {
        self.builders.entry(None).or_insert_with(|| Builder::new(self.options.keep_isoforms))
    }

    /// Errors name `origin`.
    pub fn finish(mut self, origin: &str) -> Result<Contents, Error> {
        for builder in self.builders.values_mut().filter(|_| !self.is_curated) {
            self.warnings.extend(builder.settle_names(origin, self.options.columns.is_some())?);
        }
        self.label_species();
        let mut species: Vec<_> = std::mem::take(&mut self.species).into_values().collect();
        species.sort_by_key(|species| std::cmp::Reverse(species.rows));
        let present: Vec<_> = species.iter().map(|species| species.taxid).collect();
        let owner = owner(&species, self.rows_with_species);
        let requested = &self.options.taxids;
        let undecided = requested.is_empty() && owner.is_none() && !present.is_empty();
        let chosen: Vec<_> = match owner {
            _ if present.is_empty() => vec![None],
            Some(owner) if requested.is_empty() => vec![Some(owner)],
            _ if undecided => present.iter().copied().map(Some).collect(),
            _ => pick_taxids(requested, &present, &mut self.warnings).into_iter().map(Some).collect(),
        };
        self.provenance.rows = self.tally.total() + self.builders.values().map(Builder::rows).sum::<u64>();

        let shown: Vec<_> = self.options.identifier.iter().chain(&self.shown).copied().collect();
        let mut networks = Vec::new();
        for taxid in chosen {
            let built = self.builders.remove(&taxid).unwrap_or_default().finish(
                origin,
                taxid,
                &shown,
                self.options,
            )?;
            networks.push(self.record(built));
        }
        let only_counted = Options { unweighted: true, ..self.options.clone() };
        let mut sizes: BTreeMap<_, _> = networks.iter().map(|n| (n.taxid, (n.order(), n.size()))).collect();
        for (taxid, builder) in std::mem::take(&mut self.builders) {
            let reason = if taxid.is_some() { Dropped::OtherSpecies } else { Dropped::UnknownSpecies };
            self.tally.add(reason, builder.rows());
            let network = builder.finish(origin, taxid, &[], &only_counted)?.network;
            sizes.insert(taxid, (network.order(), network.size()));
        }
        for species in &mut species {
            let size = sizes.get(&Some(species.taxid)).copied().or(requested.is_empty().then_some((0, 0)));
            (species.proteins, species.interactions) = size.unzip();
        }

        self.warnings.extend(self.assays.absent().map(Diagnostic::from));
        self.provenance.dropped = self.tally.by_reason();
        self.provenance.warnings = self.warnings.iter().map(|warning| warning.message.clone()).collect();
        Ok(Contents {
            networks,
            species,
            undecided,
            provenance: self.provenance,
            warnings: self.warnings,
            schema: None,
            baits: Vec::new(),
        })
    }

    /// Files a species under its reference strain if the file does.
    fn label_species(&mut self) {
        for (group, strain) in std::mem::take(&mut self.strains) {
            let builder = self.builders.remove(&group);
            self.builders.extend(builder.map(|builder| (strain, builder)));
            if let Some((species, strain)) = group.and_then(|group| self.species.get_mut(&group)).zip(strain)
            {
                species.taxid = strain;
            }
        }
    }

    fn record(&mut self, built: Built) -> Network {
        let Built { network, tally, isolated, renamed, fallbacks, isoforms, inferred } = built;
        if inferred > 0 {
            self.provenance.filters.insert("pairs of preys added".into(), inferred.to_string());
        }
        self.tally.merge(&tally);
        self.provenance.isolated_proteins += isolated;
        if let Some(kind) = self.options.identifier.filter(|_| fallbacks < network.order()) {
            self.record_options(&[Setting::Id]);
            if fallbacks > 0 {
                self.warn(format!("{fallbacks} proteins have no {kind} name and are shown by another"));
            }
        }
        if isoforms > 0 {
            self.warn(Diagnostic::new(
                format!(
                    "{isoforms} mentions of UniProt isoforms and chains were read as their parent protein"
                ),
                Hint::new("{} keeps them apart", Setting::KeepIsoforms),
            ));
        }
        if !renamed.is_empty() {
            self.warn(format!(
                "different proteins share a name, so each got a suffix: {}",
                examples(&renamed)
            ));
        }
        let dates: Vec<_> = network.names().filter(|name| is_date(name)).collect();
        if !dates.is_empty() {
            self.warn(format!(
                "these look like gene symbols that a spreadsheet turned into dates, and were kept as they are: {}",
                examples(&dates)
            ));
        }
        network
    }
}

/// Whether `name` is what Excel makes of symbols such as SEPT2 and MARCH5: `2-Sep`, `Sep-02`, `02/09/2024`.
fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 7] = ["Feb", "Mar", "Apr", "Sep", "Oct", "Nov", "Dec"];
    let parts = || name.split(['-', '/', '.']);
    let numbers = || parts().filter(|part| crate::identifier::is_integer(part));
    match parts().count() {
        3 if numbers().count() == 3 => numbers().any(|number| number.len() == "2024".len()),
        count @ (2 | 3) => numbers().count() + 1 == count && parts().any(|part| MONTHS.contains(&part)),
        _ => false,
    }
}
