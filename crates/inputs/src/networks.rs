//! From network files to named networks.

use std::path::Path;
use std::sync::Arc;

use asmodel_control::Control;
use asmodel_formats::mapping::Mapping;
use asmodel_formats::network::{ALL_TAXA, Options, same_species};
use asmodel_formats::text::excerpt;
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::{Hits, Network, spelling};

use crate::files::{self, Networks, Opened, Read};
use crate::summary::dropped;
use crate::{Error, FileSummary, NetworkSummary, Reading, Role, Source, Summary, aliases, synonyms};

/// Endings that are no part of a network's name, even with a digit in them or more than four letters.
const EXTENSIONS: [&str; 7] = ["tab2", "tab3", "mitab", "mitab25", "mitab27", "edges", "edgelist"];
/// Leaves room for `.complexes.txt` within the 255 bytes of a file name.
const MAX_NAME_BYTES: usize = 200;

/// `--taxid all` leaves out a species with fewer interactions: two or three small complexes, too few for a null model.
const MIN_INTERACTIONS: usize = 30;

/// The files that networks and their names come from.
pub(crate) struct NetworkFiles {
    pub networks: Vec<Read<Networks>>,
    pub mappings: Vec<Read<Mapping>>,
}

/// The one network in the file at `path`.
pub fn read_network(path: &Path, reading: &Reading) -> Result<Network, Error> {
    read_network_with(path, reading, &Control::default())
}

/// As [`read_network`], but ends with [`Error::Cancelled`] soon after `control` is cancelled.
pub fn read_network_with(path: &Path, reading: &Reading, control: &Control) -> Result<Network, Error> {
    let read_one = || {
        let sources = [Source::from(path)];
        let files = read(&sources, reading, control)?;
        let species = files.networks[0].0.species.clone();
        match <[_; 1]>::try_from(prepare(
            files,
            &sources,
            reading,
            &mut Summary::new(reading.option_formatter),
        )?) {
            Ok([network]) => Ok(network),
            Err(_) => Err(Error::species(path, "one network is needed".into(), species)),
        }
    };
    let network = read_one();
    control.check()?;
    network.map_err(|error| error.with_formatter(reading.option_formatter))
}

/// The taxids that apply to the file at `index` of `count`.
fn taxids_of(options: &Options, index: usize, count: usize) -> &[u32] {
    if options.taxids.len() == count { &options.taxids[index..=index] } else { &options.taxids }
}

pub(crate) fn read(sources: &[Source], reading: &Reading, control: &Control) -> Result<NetworkFiles, Error> {
    let inputs = files::all(sources, |source| Opened::new(&source.path, reading, control))?;
    read_opened(&inputs, reading, control)
}

pub(crate) fn read_opened(
    inputs: &[Opened],
    reading: &Reading,
    control: &Control,
) -> Result<NetworkFiles, Error> {
    let get_options = |index: usize| {
        let mut options = reading.network.clone();
        options.taxids = taxids_of(&reading.network, index, inputs.len()).to_vec();
        if options.conditions.len() == inputs.len() {
            options.conditions = vec![options.conditions.swap_remove(index)];
        }
        options
    };
    let indices = Vec::from_iter(0..inputs.len());
    let read_networks = || files::all(&indices, |&index| inputs[index].networks(&get_options(index)));
    let (networks, mappings) = rayon::join(read_networks, || read_mappings(reading, control));
    let (mut networks, mappings) = (networks?, mappings?);
    // Mappings are evidence for the genes in baits' labels. Pull-downs are small, so they are parsed again.
    let has_baits = |(contents, _): &Read<Networks>| !contents.baits.is_empty();
    if !mappings.is_empty() && networks.iter().any(has_baits) {
        let records = mappings.iter().flat_map(|(mapping, _)| &mapping.records);
        let names = records.flat_map(|record| &record.official).map(|(_, name)| name.to_uppercase());
        let known_genes = Arc::new(names.collect());
        for (index, file) in networks.iter_mut().enumerate().filter(|(_, file)| has_baits(file)) {
            *file = inputs[index]
                .networks(&Options { known_genes: Arc::clone(&known_genes), ..get_options(index) })?;
        }
    }
    Ok(NetworkFiles { networks, mappings })
}

pub(crate) fn read_mappings(reading: &Reading, control: &Control) -> Result<Vec<Read<Mapping>>, Error> {
    files::all(&reading.id_maps, |path| Opened::new(path, reading, control)?.mapping())
}

/// A network, with the name under which its results are written.
pub(crate) struct NamedNetwork {
    pub name: String,
    path: String,
    baits: Vec<String>,
    pub network: Network,
}

/// The networks of `files`, each a species of its own, with the names in the mapping files.
pub(crate) fn prepare(
    files: NetworkFiles,
    sources: &[Source],
    reading: &Reading,
    summary: &mut Summary,
) -> Result<Vec<Network>, Error> {
    let networks = select(files.networks, !files.mappings.is_empty(), sources, reading, summary)?;
    let mut networks = add_aliases(networks, &files.mappings, &[], reading, summary);
    let species = Vec::from_iter(0..networks.len());
    synonyms::update_symbols(&mut networks, &species, &files.mappings, reading.network.identifier, summary);
    Ok(networks)
}

/// Checks and names the networks of `files`.
pub(crate) fn select(
    files: Vec<Read<Networks>>,
    has_mappings: bool,
    sources: &[Source],
    reading: &Reading,
    summary: &mut Summary,
) -> Result<Vec<NamedNetwork>, Error> {
    let options = &reading.network;
    check_options(&files, has_mappings, reading, summary)?;
    let (mut found, mut baits) = (Vec::new(), Vec::new());
    for (index, ((contents, file), source)) in files.into_iter().zip(sources).enumerate() {
        summary.add_file(file.clone());
        let file_baits = contents.baits.clone();
        let mut networks = usable(contents, &file, taxids_of(options, index, sources.len()), sources.len())?;
        if options.taxids.len() == sources.len() && options.taxids[index] != ALL_TAXA {
            networks[0].taxid.get_or_insert(options.taxids[index]);
        }
        let is_shared = networks.len() > 1;
        for network in networks {
            let name = source.name.clone().unwrap_or_else(|| stem(&source.path));
            let name = network.taxid.filter(|_| is_shared).map_or(name.clone(), |id| format!("{name}-{id}"));
            found.push((name, source, network));
            baits.push(file_baits.clone());
        }
    }
    let is_found =
        |taxid| found.iter().any(|(.., network)| network.taxid.is_some_and(|t| same_species(t, taxid)));
    if let Some(taxid) = options.taxids.iter().find(|&&taxid| taxid != ALL_TAXA && !is_found(taxid)) {
        return Err(Error::Request(Diagnostic::new(
            format!("no file has a network for taxid {taxid}"),
            Hint::new("to label files that name no species, give {} for each", Setting::Taxid),
        )));
    }

    let names = distinct_names(&found)?;
    let to_named = |((name, baits), (_, source, network)): (_, (String, &Source, Network))| NamedNetwork {
        name,
        baits,
        path: source.path.display().to_string(),
        network,
    };
    Ok(names.into_iter().zip(baits).zip(found).map(to_named).collect())
}

/// Gives the proteins of `named` networks the names in `mappings`. `sequences` are those of the FASTA files.
pub(crate) fn add_aliases(
    named: Vec<NamedNetwork>,
    mappings: &[Read<Mapping>],
    sequences: &[Read<Hits>],
    reading: &Reading,
    summary: &mut Summary,
) -> Vec<Network> {
    for (_, file) in mappings.iter().filter(|(_, file)| file.role == Role::IdMap) {
        summary.add_file(file.clone());
    }
    let mut networks = Vec::new();
    for NamedNetwork { name, path, baits, network } in named {
        let network =
            aliases::extend(network, &name, mappings, sequences, reading.network.identifier, summary);
        let (proteins, interactions, weighted) = (network.order(), network.size(), network.is_weighted());
        let kind = if weighted { "weighted " } else { "" };
        let species = network.taxid.map(|taxid| format!(", taxid {taxid}")).unwrap_or_default();
        tracing::info!("{name}: {proteins} proteins, {interactions} {kind}interactions{species}");
        let taxid = network.taxid;
        summary.networks.push(NetworkSummary {
            name,
            path,
            taxid,
            proteins,
            interactions,
            weighted,
            baits,
            ..NetworkSummary::default()
        });
        networks.push(network);
    }
    networks
}

/// A filter that silently did nothing would pass a wrong network off as the one asked for.
pub(crate) fn check_options(
    files: &[Read<Networks>],
    has_mappings: bool,
    reading: &Reading,
    summary: &mut Summary,
) -> Result<(), Error> {
    for (option, value) in reading.network.requested() {
        // Each file may have a condition of its own.
        let is_requested = |applied: &String| {
            *applied == value
                || (option == Setting::Condition && reading.network.conditions.contains(applied))
        };
        let ignores =
            |file: &&FileSummary| !file.provenance.filters.get(option.key()).is_some_and(is_requested);
        let ignoring: Vec<_> = files.iter().map(|(_, file)| file).filter(ignores).collect();
        for file in ignoring.iter().filter(|_| option != Setting::Id || !has_mappings) {
            let idle = Hint::new("{} does not apply to it", option);
            let (why, hint) = match (&file.packed_sha256, option) {
                (_, Setting::Id) => (
                    format!("has no {value} names"),
                    Hint::new("give a table of them with {}", Setting::IdMap),
                ),
                (Some(_), _) => (
                    "is packed already".into(),
                    Hint::new("{} does not apply to it; pack its source again", option),
                ),
                (None, _) => (format!("this {} has nothing to filter by", file.provenance.format), idle),
            };
            let message = Diagnostic::new(why, hint).about(&file.path);
            if ignoring.len() == files.len() {
                return Err(Error::Request(message));
            }
            summary.warn(message);
        }
    }
    Ok(())
}

/// The networks of a file that is one of `count`. There is at least one, and none is empty.
fn usable(
    contents: Networks,
    file: &FileSummary,
    requested: &[u32],
    count: usize,
) -> Result<Vec<Network>, Error> {
    let Networks { mut networks, species, undecided, .. } = contents;
    let was_chosen = !networks.is_empty();
    networks.retain(|network| network.size() > 0);
    let is_all = requested.contains(&ALL_TAXA);
    if is_all && !species.is_empty() {
        let is_small = |network: &mut Network| {
            network.size() < MIN_INTERACTIONS
                && network
                    .taxid
                    .is_none_or(|taxid| !requested.iter().any(|&other| same_species(taxid, other)))
        };
        let small: Vec<_> = networks
            .extract_if(.., is_small)
            .filter_map(|network| Some(network.taxid?.to_string()))
            .collect();
        if networks.is_empty() {
            return Err(Error::species(
                file.path(),
                format!("has no species with {MIN_INTERACTIONS} or more interactions"),
                species,
            ));
        } else if !small.is_empty() {
            tracing::info!(
                "{}: left out the taxids with under {MIN_INTERACTIONS} interactions: {}",
                file.path,
                small.join(", ")
            );
        }
    }
    // Packed files of version 1, and networks from memory, have not been through this check.
    if let Some(name) = networks.iter().flat_map(Network::names).find(|name| spelling::starts_formula(name)) {
        let fault = format!("the name {} would start a spreadsheet formula", excerpt(name));
        return Err(Error::in_file(file.path(), fault));
    }
    let has = |taxid| networks.iter().any(|network| network.taxid.is_none_or(|own| same_species(own, taxid)));
    // Another file may have the species that this one lacks.
    let absent = requested
        .iter()
        .find(|&&taxid| taxid != ALL_TAXA && !has(taxid))
        .filter(|_| count == 1 || networks.is_empty());
    let problem = match absent {
        _ if networks.is_empty() && was_chosen => {
            let rows = file.provenance.rows;
            let message =
                format!("has no interactions to use in its {rows} rows{}", dropped(&file.provenance));
            return Err(Error::in_file(file.path(), message));
        }
        Some(taxid) => format!("has no interactions within taxid {taxid}"),
        None if undecided && networks.len() > 1 => format!("has {} species", species.len()),
        None => return Ok(networks),
    };
    Err(Error::species(file.path(), problem, species))
}

/// A file's name without its extensions. Versions stay, as in `BIOGRID-ALL-5.0.262`.
pub(crate) fn stem(path: &Path) -> String {
    let name =
        path.file_name().filter(|&name| name != "-").map_or("stdin".into(), |name| name.to_string_lossy());
    let is_extension = |ending: &str| {
        let is_short_word = ending.len() <= 4 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
        is_short_word || EXTENSIONS.contains(&&*ending.to_lowercase())
    };
    let mut stem = &*name;
    while let Some((rest, _)) =
        stem.rsplit_once('.').filter(|(rest, end)| !rest.is_empty() && is_extension(end))
    {
        stem = rest;
    }
    let safe = stem.replace(|letter: char| letter.is_control() || letter == '\\', "_");
    safe[..safe.floor_char_boundary(MAX_NAME_BYTES)].into()
}

/// Checks that the results of a network or proteome can be written under `name`.
pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '/' | '\\');
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(is_unsafe) {
        return Err(Error::Request(format!("the name {} cannot be a file's name", excerpt(name)).into()));
    }
    Ok(())
}

/// Names that differ even where file names ignore letter case. Those that the user chose are never changed.
fn distinct_names(found: &[(String, &Source, Network)]) -> Result<Vec<String>, Error> {
    let mut taken = foldhash::HashSet::default();
    for (name, ..) in found.iter().filter(|(_, source, _)| source.name.is_some()) {
        check_name(name)?;
        if !taken.insert(name.to_lowercase()) {
            return Err(Error::Request(format!("two networks are named {}", excerpt(name)).into()));
        }
    }
    let distinct = |(name, source, _): &(String, &Source, Network)| {
        let (mut unique, mut copy) = (name.clone(), 1);
        while source.name.is_none() && !taken.insert(unique.to_lowercase()) {
            copy += 1;
            unique = format!("{name}-{copy}");
        }
        unique
    };
    Ok(found.iter().map(distinct).collect())
}
