//! The known column names of tables of sets. Columns are found by name, since their order changes between releases.

use super::layout::Table;
use crate::schema::vocabulary::{find_column, matches_any};
use crate::schema::{MAX_HEADER_ROW, Sample};
use crate::text::{Separator, is_number, normalize_header};

/// Columns that list a set's members. Each entry is one kind of identifier, with its patterns in order of preference.
const MEMBER_LISTS: [&str; 4] = [
    "subunitsuniprotids subunitsuniprotid uniprotaccs",
    "subunitsgenename subunitsgenenames genenames",
    "subunitsentrezids subunitsentrezid",
    "expandedparticipantlist identifiersandstoichiometry* members subunits proteins genes nodeids",
];
/// Columns that hold one member.
const MEMBERS: [&str; 3] = ["orf", "protein node vertex proteinidentifier", "gene symbol name proteinname"];
const NAMES: &str = "complexname recommendedname complex module cluster community membership";
const IDS: &str = "complexid clusterid moduleid clusternumber humap2id humap3id";

/// Whether `name` could be that of a column of sets, as `__mclCluster` and `modularity_class` are.
pub(super) fn is_set_name(name: &str) -> bool {
    let patterns = "*complex* *cluster* *modul* *communit* *membership* *partition* *leiden* *louvain* *group* \
                    *label* *term* *pathway* *set*";
    matches_any(patterns, &normalize_header(name))
}

/// Whether `name` could be that of a column of proteins, and is no numbered protein such as `gene12`.
pub(super) fn is_member_name(name: &str) -> bool {
    let key = normalize_header(name);
    matches_any("*gene* *protein* *node* *member* *subunit* *symbol* *name* *uniprot*", &key)
        && !key.ends_with(|c: char| c.is_ascii_digit())
}

/// The schema that known column names describe.
pub(super) fn find_table(sample: &Sample) -> Option<Table> {
    sample.list_header_candidates().find_map(|(index, _)| {
        let (names, data) =
            (sample.list_column_names(Some(index)), || sample.list_data(Some(index)).take(MAX_HEADER_ROW));
        // The words of a caption such as "Protein complex list" differ from a header by the ragged rows below.
        if sample.separator == Separator::Spaces && data().any(|row| row.fields.len() != names.len()) {
            return None;
        }
        let find = |patterns: &str| find_column(&names, patterns);
        // Beside a list of members, a column of numbers called `genes` or `members` is their count.
        let is_numeric = |column: usize| data().all(|row| is_number(row.get(column)));
        let has_lists = || {
            data().any(|row| {
                row.fields
                    .iter()
                    .any(|field| !is_number(field) && field.matches([';', ',', '|', '/', ' ']).count() > 1)
            })
        };
        let find_list = |patterns: &str| {
            patterns.split(' ').filter_map(find).find(|&column| !(is_numeric(column) && has_lists()))
        };
        let lists: Vec<_> = MEMBER_LISTS.into_iter().filter_map(find_list).collect();
        let (id, has_lists) = (find(IDS), !lists.is_empty());
        let members = if has_lists { lists } else { MEMBERS.into_iter().filter_map(find).collect() };
        let name = find(NAMES).or(id).or_else(|| find("name").filter(|_| has_lists));
        let (species, network) = (find("taxonomyidentifier taxid organism"), find("network"));
        (!members.is_empty() && (name.is_some() || (has_lists && species.or(network).is_some())))
            .then_some(Table { header: Some(index), members, has_lists, name, id, species, network })
    })
}
