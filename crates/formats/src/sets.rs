//! Sets of proteins: clusters, reference complexes and gene sets.
//!
//! Tools agree on no layout. A table's column names say what it holds where they are known ones. Otherwise the network
//! decides: the columns that name its proteins are the members, and a column that repeats is their cluster.

mod content;
mod header;
mod labels;
mod layout;

pub use crate::schema::Find;
pub use layout::Set;

use crate::schema::{Sample, catalog};
use crate::text::{Error, Lines, Rows};

/// Reads a file of sets to its end. `find` knows the proteins that they are sets of.
pub fn read(lines: Lines, find: Find) -> Result<Vec<Set>, Error> {
    parse_sample(&read_sample(lines)?, find)
}

/// Reads the whole table, since its schema shows only in its columns.
pub(crate) fn read_sample(lines: Lines) -> Result<Sample, Error> {
    let mut rows = Rows::detect_with_lists(lines)?;
    catalog::require_table(&Sample::peek(&rows), "a table of clusters, complexes or gene sets")?;
    let max_rows = rows.max_pairs();
    Sample::read(&mut rows, max_rows)
}

pub(crate) fn parse_sample(sample: &Sample, find: Find) -> Result<Vec<Set>, Error> {
    let Some(table) = header::find_table(sample) else {
        return match content::is_gmt(sample, find) {
            true => Ok(layout::read_rows(sample.list_data(None), 2, &[], find)),
            false => content::read_sets(sample, find),
        };
    };
    let names_proteins = |sets: &Vec<Set>| {
        sets.iter().flat_map(|set| set.spellings.iter().flatten()).any(|id| find(id).is_some())
    };
    let by_header = table.sets(sample, find)?;
    if names_proteins(&by_header) || table.species.is_some() {
        return Ok(by_header);
    }
    // A column called `node` may hold numbers, with the names beside it.
    Ok(content::read_sets(sample, find).ok().filter(names_proteins).unwrap_or(by_header))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The network's proteins are single letters.
    fn parse(text: &str) -> Result<Vec<Set>, Error> {
        let find = |name: &str| name.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(u32::from);
        read(Lines::from_text("sets", text), &find)
    }

    fn sets(text: &str) -> Vec<String> {
        let show = |set: Set| {
            let spellings: Vec<_> = set.spellings.iter().map(|members| members.join(" ")).collect();
            format!("{}/{}/{}", set.name.unwrap_or_default(), set.taxid.unwrap_or(0), spellings.join("/"))
        };
        parse(text).unwrap().into_iter().map(show).collect()
    }

    #[test]
    fn a_list_may_have_any_separator() {
        for separator in ["\t", " ", ",", ";", ", "] {
            let text = "# clusters\r\na_b_c\r\n\r\nd_e__\r\nf".replace('_', separator);
            assert_eq!(sets(&text), ["/0/a b c", "/0/d e", "/0/f"]);
        }
    }

    #[test]
    fn gmt_keeps_the_first_gene_after_an_empty_description() {
        assert_eq!(sets("first set\t\tA\tB\nsecond\thttp://x\tC\n"), ["first set/0/A B", "second/0/C"]);
    }

    #[test]
    fn corum_columns_are_found_by_title() {
        let old = "ComplexID\tsubunits(Gene name)\tOrganism\tComplexName\tsubunits(UniProt IDs)\n\
                   1\tAb;;Cd\tMouse\tAC complex\tP11111;None\n";
        let new = "complex_id\tcomplex_name\torganism\tcomment\tsubunits_uniprot_id\tsubunits_gene_name\n\
                   1\tAC complex\tMouse\t\"two\nlines\"\tP11111\tAb;Cd\n";
        assert_eq!(sets(old), ["AC complex/10090/P11111/Ab Cd"]);
        assert_eq!(sets(new), sets(old));
    }

    #[test]
    fn complex_portal_gives_the_expanded_proteins() {
        let text = "#Complex ac\tRecommended name\tTaxonomy identifier\t\
                    Identifiers (and stoichiometry) of molecules in complex\tExpanded participant list\n\
                    CPX-1\tRing\t559292\tCPX-2(1)\tP11111(0)|[P22222,P33333](2)|CHEBI:1(1)\n";
        assert_eq!(sets(text), ["Ring/559292/P11111 P22222 P33333"]);
    }

    #[test]
    fn rows_of_one_member_are_grouped_wherever_they_stand() {
        let text = "My complexes\n\nORF\tName\tComplex\tMethod\nY1\tA\tRing\tMS\nY2\tB\tLid\nY3\tC\tRing\n";
        assert_eq!(sets(text), ["Ring/0/Y1 Y3/A C", "Lid/0/Y2/B"]);
    }

    #[test]
    fn a_csv_may_have_more_semicolons_than_commas() {
        assert_eq!(
            sets("Complex,Organism,Subunits\nRing,Homo sapiens,A;B;C\nLid,human,D;E\n"),
            ["Ring/9606/A B C", "Lid/9606/D E"]
        );
    }

    #[test]
    fn unicode_forms_of_a_name_are_one_set() {
        let text = "ORF\tComplex\nY1\tCaf\u{e9} 1\nY2\tCafe\u{301} 1\nY3\tCaf\u{e9} \u{ff11}\n";
        assert_eq!(parse(text).unwrap().len(), 1);
    }

    #[test]
    fn names_beside_numbers_are_a_partition() {
        assert_eq!(sets("a 0\nb 1\nc 0\n"), ["0/0/a c", "1/0/b"]);
        assert_eq!(sets("0,a\n1,b\n0,c\n"), ["0/0/a c", "1/0/b"]);
        assert_eq!(sets("7 8\n9 8\n"), ["/0/7 8", "/0/9 8"]);
    }

    #[test]
    fn proteins_without_a_cluster_do_not_form_one() {
        for header in ["", "protein,module\n"] {
            assert_eq!(sets(&format!("{header}a,1\nb,NA\nc,1\nd,NA\ne,nan\n")), ["1/0/a c"]);
        }
    }

    #[test]
    fn a_title_above_a_list_is_no_header() {
        assert_eq!(sets("Protein complex list\na b c d\ne f g\n")[1..], ["/0/a b c d", "/0/e f g"]);
    }

    #[test]
    fn a_short_row_is_refused_with_its_line() {
        let error = parse("ORF\tName\tComplex\nY1\tA\n").unwrap_err();
        assert_eq!((error.line, error.message.contains("names no complex")), (Some(2), true));
    }
}
