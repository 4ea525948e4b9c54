//! Which DIAMOND searches a request needs, before and after the species are known.

use asmodel_control::Control;
use asmodel_graph::Member;

use crate::files::Opened;
use crate::indexed::NetworkIndex;
use crate::links::{Links, no_links_error};
use crate::proteome_file::LIST_FORMAT;
use crate::search::{self, Fasta, Side};
use crate::table::Table;
use crate::{Error, Request, Role, Summary};

/// Runs searches, and appends their hits to the tables.
pub(super) struct Searcher<'a> {
    pub request: &'a Request,
    /// The `--fasta` files, then the proteomes.
    pub sequence_files: &'a [Opened<'a>],
    pub control: &'a Control,
}

impl Searcher<'_> {
    /// Without a table of similarities, searches the `--fasta` files. The hits also help to tell species apart.
    pub fn search_between_networks(
        &self,
        tables: &mut Vec<Table>,
        index: &NetworkIndex,
        members: &[Member],
        summary: &Summary,
    ) -> Result<(), Error> {
        if !self.request.similarity.is_empty() || members.len() == 1 || tables.is_empty() {
            return Ok(());
        }
        let searches = search::plan_between_networks(&select_fastas(self.sequence_files, tables), summary);
        if searches.is_empty() && self.request.proteomes.is_empty() {
            return Err(no_links_error(tables, index, summary));
        }
        let hits = self.run(&searches, index, members)?;
        tables.extend(hits);
        Ok(())
    }

    /// With proteomes, searches the pairs of species that `links` does not join. A single network is searched against
    /// itself, for its paralogs.
    pub fn search_unlinked_species(
        &self,
        tables: &mut Vec<Table>,
        index: &NetworkIndex,
        members: &[Member],
        links: &Links,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let has_similarity = !self.request.similarity.is_empty();
        let needs_paralogs = self.request.searches_paralogs && members.len() == 1 && !has_similarity;
        if self.request.proteomes.is_empty() && !needs_paralogs {
            return Ok(());
        }
        let mut pairs = if needs_paralogs { vec![[0, 0]] } else { links.find_unlinked_species() };
        pairs.retain(|pair| !has_similarity || pair.iter().any(|&species| members[species].has_proteome));
        // Either the table or the FASTA file is wrong there, and only the user knows which.
        pairs.retain(|pair| {
            pair.iter().all(|&species| !links.inconsistent_species.contains(&(species as u32)))
        });
        let searches = search::plan_between_species(
            &pairs,
            &select_fastas(self.sequence_files, tables),
            members,
            summary,
        );
        match self.run(&searches, index, members) {
            Ok(hits) => tables.extend(hits),
            // There is a result without the search, and any species left unlinked are reported later.
            Err(Error::NoDiamond(_)) if needs_paralogs || has_similarity => {
                summary.warn("diamond is not on the PATH, so the sequences were not searched");
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn run(
        &self,
        searches: &[[Side; 2]],
        index: &NetworkIndex,
        members: &[Member],
    ) -> Result<Vec<Table>, Error> {
        let mut hits =
            search::run_searches(searches, members, self.request.search_directory.as_deref(), self.control)?;
        Table::match_all(&mut hits, index, members);
        Ok(hits)
    }
}

/// The tables that are FASTA files, each with its file among `sequence_files`.
fn select_fastas<'a>(sequence_files: &'a [Opened], tables: &'a [Table]) -> Vec<Fasta<'a>> {
    let tables = tables
        .iter()
        .filter(|table| table.file.role != Role::Similarity && table.file.provenance.format != LIST_FORMAT);
    let find_file = |table: &Table| {
        sequence_files.iter().find(|file| file.path().display().to_string() == table.file.path)
    };
    tables.filter_map(|table| Some((find_file(table)?, table))).collect()
}
