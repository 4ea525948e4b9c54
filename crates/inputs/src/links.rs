//! From pairs of sequences to links between networks: equations 2 and 4 of Wang & Qian (2014).

mod consistency;
mod table_join;

use asmodel_formats::text::examples;
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::limits::MAX_PAIRS;
use asmodel_graph::{Adjacency, Member, row};
use rayon::prelude::*;

use crate::indexed::{Link, NetworkIndex};
use crate::self_scores::assign_self_scores;
use crate::table::Table;
use crate::{Error, Role, Summary};
use table_join::{DROPPED, JoinedRows, Outcome, OutcomeCounts, TableJoin};

/// The links between the members of a joint graph, as they are collected.
pub(crate) struct Links<'a> {
    members: &'a [Member],
    interactions: &'a Adjacency,
    /// Whether each member has an interaction.
    has_network: Vec<bool>,
    /// Whether each member is the only one of its species.
    is_only_network: Vec<bool>,
    /// The similar pairs within such a member.
    pub paralogs: Vec<Link>,
    /// The species whose sequences contradict a table, and the warnings of that.
    pub inconsistent_species: Vec<u32>,
    warnings: Vec<String>,
    /// The links between copies of one protein, then those from the tables.
    pub links: Vec<Link>,
    copy_count: usize,
    /// For each table that has been joined.
    outcomes: Vec<OutcomeCounts>,
}

impl<'a> Links<'a> {
    pub fn new(members: &'a [Member], interactions: &'a Adjacency, copies: Vec<Link>) -> Self {
        let has_network =
            |member: &Member| member.nodes.clone().any(|node| !row(interactions, node).0.is_empty());
        let has_network = members.iter().map(has_network).collect();
        let mut is_only_network = vec![true; members.len()];
        members
            .iter()
            .enumerate()
            .for_each(|(index, member)| is_only_network[member.species] &= member.species == index);
        Self {
            members,
            interactions,
            has_network,
            is_only_network,
            paralogs: Vec::new(),
            inconsistent_species: Vec::new(),
            warnings: Vec::new(),
            copy_count: copies.len(),
            links: copies,
            outcomes: Vec::new(),
        }
    }

    /// Adds the links of those `tables` that an earlier call did not have. All of them provide self scores.
    pub fn join_tables(&mut self, tables: &[Table]) -> Result<(), Error> {
        let mut candidates: Vec<_> =
            tables.par_iter().map(|table| table.find_candidates(self.members)).collect();
        assign_self_scores(tables, &mut candidates);
        for (table, candidates) in tables.iter().zip(candidates).skip(self.outcomes.len()) {
            let mut total = OutcomeCounts::default();
            let (species, warnings): (Vec<_>, Vec<_>) =
                consistency::find_inconsistent_species(table, &candidates, tables).into_iter().unzip();
            self.warnings.extend(warnings);
            self.inconsistent_species.extend(&species);
            for JoinedRows { links, paralogs, counts } in
                TableJoin::new(self, table, &candidates, &species).join_rows()
            {
                self.paralogs.extend(paralogs);
                self.links.extend(links);
                total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
            self.outcomes.push(total);
            if self.links.len() > MAX_PAIRS {
                return Err(Error::TooMany("links"));
            }
        }
        Ok(())
    }

    /// The pairs of species, at least one with a network, that no link joins. Each pair ascends.
    pub fn find_unlinked_species(&self) -> Vec<[usize; 2]> {
        let species_of: Vec<_> = self
            .members
            .iter()
            .flat_map(|member| member.nodes.clone().map(|_| member.species as u32))
            .collect();
        let mut is_linked = vec![vec![false; self.members.len()]; self.members.len()];
        for &(u, v, _) in &self.links[self.copy_count..] {
            let [a, b] = [u, v].map(|node| species_of[node as usize] as usize);
            is_linked[a.min(b)][a.max(b)] = true;
        }
        let species = || (0..self.members.len()).filter(|&index| self.members[index].species == index);
        // Species with a network come first.
        let pairs = species()
            .filter(|&a| self.has_network[a])
            .flat_map(|a| species().filter(move |&b| a < b).map(move |b| [a, b]));
        pairs.filter(|&[a, b]| !is_linked[a][b]).collect()
    }

    /// Adds the joined `tables` to `summary`, and fails if they were meant to link networks and do not.
    pub fn report(&self, tables: &[Table], index: &NetworkIndex, summary: &mut Summary) -> Result<(), Error> {
        for (table, counts) in tables.iter().zip(&self.outcomes) {
            table.report(summary);
            let count = |outcome: Outcome| counts[outcome as usize];
            let entry = summary.similarity.last_mut().expect("the table was just added");
            entry.linking_pairs = count(Outcome::Linked) + count(Outcome::Capped);
            entry.capped_pairs = count(Outcome::Capped);
            let dropped = DROPPED.into_iter().filter(|&outcome| count(outcome) > 0);
            entry.dropped_pairs = dropped.map(|outcome| (outcome.into(), count(outcome))).collect();
            if count(Outcome::SpeciesUnclear) > 0 {
                summary.warn(format!(
                    "{}: {} pairs were dropped because two species have a protein of that name; give each search as \
                     a file of its own, or use accessions",
                    table.file.path,
                    count(Outcome::SpeciesUnclear)
                ));
            }
        }
        self.warnings.iter().for_each(|warning| summary.warn(warning));
        if let [_] = self.members {
            for table in
                tables.iter().filter(|table| table.file.role != Role::Proteome && self.paralogs.is_empty())
            {
                summary.warn(format!("{} links nothing, as there is only one network", table.file.path));
            }
            return Ok(());
        }
        let unscored_count: u64 =
            self.outcomes.iter().map(|counts| counts[Outcome::NoSelfScore as usize]).sum();
        let hint = Hint::new(
            "give the sequences with {}, or add a search of each proteome against itself, as in \
             `diamond blastp -q A.fasta -d A.fasta -o self.m8`, with {}",
            Setting::Fasta,
        )
        .and(Setting::Similarity);
        let is_matched = |table: &Table| table.matched_counts.iter().any(|&count| count > 0);
        if self.links.len() == self.copy_count && self.warnings.is_empty() {
            let has_tables = tables.iter().any(|table| table.file.role != Role::Proteome);
            let has_matched_pairs = tables.iter().any(|table| !table.is_sequence_list() && is_matched(table));
            if unscored_count > 0 {
                let message = "bit scores are divided by both proteins' self scores, and no hit between the networks has both";
                return Err(Error::NoLinks(Diagnostic::new(message, hint)));
            } else if has_tables && (self.copy_count == 0 || !has_matched_pairs) {
                return Err(no_links_error(tables, index, summary));
            } else if tables.iter().any(|table| table.hits.size() > 0) {
                summary.warn("the similarities add no link; only shared identifiers join the networks");
            }
        }
        if unscored_count > 0 {
            summary.warn(Diagnostic::new(
                format!("{unscored_count} hits were dropped because a protein has no self score"),
                hint,
            ));
        }
        for table in tables.iter().filter(|table| !is_matched(table)) {
            summary.warn(format!(
                "{} names no protein of any network; it has {}",
                table.file.path,
                format_names(table)
            ));
        }
        Ok(())
    }
}

fn format_names(table: &Table) -> String {
    if table.len() == 0 { "no names".into() } else { examples(&Vec::from_iter(table.hits.names())) }
}

/// The error that shows identifiers from both sides, since they are usually of different kinds.
pub(crate) fn no_links_error(tables: &[Table], index: &NetworkIndex, summary: &Summary) -> Error {
    let mut lines = vec!["the similarities link no protein of one network to one of another".to_owned()];
    lines.extend(tables.iter().map(|table| format!("{} has {}", table.file.path, format_names(table))));
    for (network, entry) in index.networks.iter().zip(&summary.networks) {
        let names: Vec<_> = network.proteins.iter().map(|protein| &protein.name).collect();
        lines.push(format!("{} has {}", entry.name, examples(&names)));
    }
    let hint = Hint::new("if these are different kinds of identifier, join them with {}", Setting::IdMap);
    Error::NoLinks(Diagnostic::new(lines.join("\n  "), hint))
}
