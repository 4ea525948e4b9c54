//! Running DIAMOND on the sequences, where the user has no table of hits.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use asmodel_control::Control;
use asmodel_formats::atomic::TemporaryFile;
use asmodel_formats::text::Input;
use asmodel_formats::{Diagnostic, Hint, Setting, fasta};
use asmodel_graph::Member;

use crate::diamond::Workspace;
use crate::files::Opened;
use crate::species::is_one_species;
use crate::table::Table;
use crate::{Error, Role, Summary};

/// Every target is reported, and scores are plain BLOSUM62, on the scale of the self scores from the sequences.
const SEARCH_OPTIONS: &str = "--sensitive --evalue 1e-5 --max-target-seqs 0 --masking 0 --comp-based-stats 0";
/// Digits of each file's checksum in a cached table's name, which make a stale table unlikely to be reused.
const CHECKSUM_DIGITS: usize = 8;

/// A FASTA file, and its names as they match the networks.
pub(crate) type Fasta<'a> = (&'a Opened<'a>, &'a Table);

/// The sequences of a FASTA file that are searched.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    fasta: Fasta<'a>,
    /// If given, only the sequences of this species; otherwise those of any network.
    species: Option<usize>,
}

/// For each of `fastas`, the networks whose sequences it holds.
fn find_covered_networks(fastas: &[Fasta], summary: &Summary) -> Vec<Vec<usize>> {
    let find_best = |network: usize| fastas.iter().map(|(_, table)| table.matched_counts[network]).max();
    let best_counts: Vec<_> = (0..summary.networks.len()).map(find_best).collect();
    let find_covered = |(_, table): &Fasta| {
        let is_covered = |&network: &usize| {
            let (count, order) = (table.matched_counts[network], summary.networks[network].proteins);
            count > 0
                && (best_counts[network] == Some(count) || is_one_species(count, order.min(table.len())))
        };
        (0..summary.networks.len()).filter(is_covered).collect()
    };
    fastas.iter().map(find_covered).collect()
}

/// The searches, as query and database, that can link two networks whose species are not yet known.
pub(crate) fn plan_between_networks<'a>(fastas: &[Fasta<'a>], summary: &Summary) -> Vec<[Side<'a>; 2]> {
    let covered = find_covered_networks(fastas, summary);
    let can_link =
        |&[a, b]: &[usize; 2]| covered[a].iter().any(|one| covered[b].iter().any(|other| one != other));
    let pairs = (0..fastas.len()).flat_map(|a| (a..fastas.len()).map(move |b| [a, b])).filter(can_link);
    pairs.map(|pair| pair.map(|index| Side { fasta: fastas[index], species: None })).collect()
}

/// The searches between each of these `pairs` of species, where both have sequences.
pub(crate) fn plan_between_species<'a>(
    pairs: &[[usize; 2]],
    fastas: &[Fasta<'a>],
    members: &[Member],
    summary: &Summary,
) -> Vec<[Side<'a>; 2]> {
    let mut sides = vec![Vec::new(); members.len()];
    let (proteomes, others): (Vec<Fasta>, Vec<Fasta>) =
        fastas.iter().partition(|(_, table)| table.species.is_some());
    for (fasta, species) in proteomes.into_iter().filter_map(|fasta| Some((fasta, fasta.1.species?[0]))) {
        sides[species].push(Side { fasta, species: Some(species) });
    }
    let has_proteome: Vec<_> = sides.iter().map(|sides| !sides.is_empty()).collect();
    for (&fasta, networks) in others.iter().zip(find_covered_networks(&others, summary)) {
        let species = BTreeSet::from_iter(networks.into_iter().map(|network| members[network].species));
        for species in species.into_iter().filter(|&species| !has_proteome[species]) {
            sides[species].push(Side { fasta, species: Some(species) });
        }
    }
    let sides = &sides;
    let plan = |&[a, b]: &[usize; 2]| {
        sides[a].iter().flat_map(move |&query| sides[b].iter().map(move |&database| [query, database]))
    };
    pairs.iter().flat_map(plan).collect()
}

impl<'a> Side<'a> {
    /// The names of the sequences to search: a whole proteome, or those that can give a link.
    fn select_names(self, members: &[Member]) -> BTreeSet<&'a str> {
        let table = self.fasta.1;
        let is_selected = |&(sequence, _): &(usize, &str)| {
            let is_own = |(network, _): (usize, _)| {
                self.species.is_none_or(|species| members[network].species == species)
            };
            table.file.role == Role::Proteome || table.matches(sequence).any(is_own)
        };
        table.hits.names().enumerate().filter(is_selected).map(|(_, name)| name).collect()
    }
}

/// The hits of each of `searches`, not yet matched. They are cached in `cache_directory`.
pub(crate) fn run_searches(
    searches: &[[Side; 2]],
    members: &[Member],
    cache_directory: Option<&Path>,
    control: &Control,
) -> Result<Vec<Table>, Error> {
    if searches.is_empty() {
        return Ok(Vec::new());
    }
    let workspace = Workspace::new(control).map_err(search_error)?;
    let run_search = |(number, &sides): (usize, &[Side; 2])| {
        control.report("searches", number, searches.len());
        let names = sides.map(|side| side.select_names(members));
        let path = cache_directory.unwrap_or(workspace.path()).join(format_table_name(sides, &names));
        if path.is_file() {
            tracing::info!("reusing the search in {}", path.display());
        } else {
            if workspace.run("version").is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
                return Err(missing_diamond_error(searches));
            }
            let [query, database] = [0, 1]
                .map(|side| format!("{} proteins of {}", names[side].len(), sides[side].fasta.1.file.path));
            tracing::info!("searching with DIAMOND: {query} against {database}");
            copy_atomically(&run_blastp(sides, &names, &workspace)?, &path).map_err(search_error)?;
        }
        let hits = Opened::Bytes(Input::new(&path)?.controlled(control)).hits(None)?;
        Ok(Table::new(hits, sides[0].species.zip(sides[1].species).map(Into::into)))
    };
    searches.iter().enumerate().map(run_search).collect()
}

fn format_table_name(sides: [Side; 2], names: &[BTreeSet<&str>; 2]) -> String {
    let [query, database] = sides.map(|side| &side.fasta.1.file.provenance.sha256[..CHECKSUM_DIGITS]);
    let names = names.each_ref().map(|names| Vec::from_iter(names.iter().copied()).join(" "));
    format!("diamond-{query}-{database}-{:08x}.m8", crc32fast::hash(names.join("\n").as_bytes()))
}

fn search_error(error: io::Error) -> Error {
    Error::Search(format!("the DIAMOND search failed: {error}").into())
}

fn run_blastp(
    sides: [Side; 2],
    names: &[BTreeSet<&str>; 2],
    workspace: &Workspace,
) -> Result<PathBuf, Error> {
    let write_subset = |side: usize, file_name: &str| {
        let mut file = BufWriter::new(workspace.create(file_name).map_err(search_error)?);
        fasta::copy(sides[side].fasta.0.lines("FASTA")?, |name| names[side].contains(name), &mut file)
            .map_err(search_error)
    };
    write_subset(0, "query.fasta")?;
    // With the whole proteome's size, a hit has the e-value that it would have in a search of all.
    let residue_count = write_subset(1, "database.fasta")?;
    // DIAMOND takes a file that begins with a short peptide for DNA. Ours have been checked as a whole.
    let files = "--query query.fasta --db database.fasta --out hits.m8 --ignore-warnings";
    let threads = rayon::current_num_threads();
    workspace
        .run(&format!("blastp {files} --dbsize {residue_count} --threads {threads} {SEARCH_OPTIONS}"))
        .map_err(search_error)?;
    Ok(workspace.path().join("hits.m8"))
}

fn copy_atomically(source: &Path, destination: &Path) -> io::Result<()> {
    fs::create_dir_all(destination.parent().unwrap_or(Path::new(".")))?;
    let file = TemporaryFile::new(destination)?;
    io::copy(&mut File::open(source)?, &mut file.file())?;
    file.publish()
}

fn missing_diamond_error(searches: &[[Side; 2]]) -> Error {
    let mut commands = String::new();
    for (number, sides) in (1..).zip(searches) {
        let [query, database] = sides.map(|side| quote_for_shell(side.fasta.0.path()));
        commands += &format!(
            "  diamond makedb --in {database} --db db{number}\n  \
             diamond blastp --query {query} --db db{number} --out hits{number}.m8 {SEARCH_OPTIONS}\n"
        );
    }
    let message = format!(
        "there is no table of similarities, and diamond is not on the PATH to make one. Install it (diamond-aligner in \
         Debian, diamond in Bioconda), or run\n{commands}where it is installed."
    );
    let hint = Hint::with_value("Then add each table of hits, as in {}", Setting::Similarity, "hits1.m8");
    Error::NoDiamond(Diagnostic::new(message, hint))
}

fn quote_for_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
