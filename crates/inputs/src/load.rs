//! From files to the joint graph.

mod searches;

use asmodel_control::Control;
use asmodel_formats::fasta::Proteome;
use asmodel_formats::mapping::Mapping;
use asmodel_formats::text::examples;
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::limits::MAX_PAIRS;
use asmodel_graph::{Hits, Joint, Member, Network, block_diagonal, row, symmetric};

use crate::error::Error;
use crate::files::{self, Opened, Read};
use crate::indexed::NetworkIndex;
use crate::links::Links;
use crate::overlap::{find_overlaps, link_copies};
use crate::proteome_file::LIST_FORMAT;
use crate::proteomes::{Completion, Target, find_targets};
use crate::request::Request;
use crate::species::SpeciesEvidence;
use crate::summary::{Summary, share};
use crate::table::Table;
use crate::{networks, synonyms};
use searches::Searcher;

/// The joint graph, and how it came about.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The networks and the links between them.
    pub joint: Joint,
    /// What was read, joined and left out.
    pub summary: Summary,
}

/// Reads the files of `request` and joins them.
///
/// The graph does not depend on the order of any file's rows, on the order of an edge's endpoints, or on the threads.
pub fn load(request: &Request) -> Result<Loaded, Error> {
    load_with(request, &Control::default())
}

/// As [`load`], but ends with [`Error::Cancelled`] soon after `control` is cancelled.
pub fn load_with(request: &Request, control: &Control) -> Result<Loaded, Error> {
    let loaded = join_inputs(request, control);
    control.check()?;
    loaded.map_err(|error| error.with_formatter(request.reading.option_formatter))
}

/// Everything that is read other than the tables of hits.
struct Contents {
    networks: Vec<Network>,
    index: NetworkIndex,
    id_maps: Vec<Read<Mapping>>,
    /// The self scores of each `--fasta`.
    sequences: Vec<Read<Hits>>,
    proteomes: Vec<Read<Proteome>>,
    targets: Vec<Target>,
}

fn join_inputs(request: &Request, control: &Control) -> Result<Loaded, Error> {
    if request.networks.is_empty() {
        return Err(Error::Request("give at least one network".into()));
    }
    let reading = &request.reading;
    let hit_files = files::all(&request.similarity, |path| Opened::new(path, reading, control))?;
    let sequence_paths: Vec<_> =
        request.fasta.iter().chain(request.proteomes.iter().map(|source| &source.path)).collect();
    let sequence_files = files::all(&sequence_paths, |path| Opened::new(path, reading, control))?;
    let mut summary = Summary::new(reading.option_formatter);
    // The tables of hits are the largest files, so the networks are built while those are still being read.
    let (hits, contents) = rayon::join(
        || files::all(&hit_files, |input| input.hits(reading.similarity_columns.as_ref())),
        || read_contents(request, &sequence_files, control, &mut summary),
    );
    let Contents { mut networks, mut index, id_maps, sequences, proteomes, targets } = contents?;
    control.check()?;
    let mut tables: Vec<_> = hits?.into_iter().chain(sequences).map(|file| Table::new(file, None)).collect();

    // Decide the species, from the networks alone.
    let to_member = |(species, (entry, network)): (usize, (&crate::NetworkSummary, &Network))| Member {
        name: entry.name.clone(),
        taxid: network.taxid,
        species,
        ..Member::default()
    };
    let mut members: Vec<_> = summary.networks.iter().zip(&networks).enumerate().map(to_member).collect();
    Table::match_all(&mut tables, &index, &members);
    let is_list = |(_, file): &Read<Proteome>| file.provenance.format == LIST_FORMAT;
    let searcher = Searcher { request, sequence_files: &sequence_files, control };
    // A list can add proteins whose sequences a `--fasta` has, so the search then waits for it.
    if !proteomes.iter().any(is_list) {
        searcher.search_between_networks(&mut tables, &index, &members, &summary)?;
    }
    let mut proteome_checksums = vec![None; networks.len()];
    for (proteome, target) in proteomes.iter().zip(&targets).filter(|(proteome, _)| !is_list(proteome)) {
        if let Target::Network(network) = *target {
            proteome_checksums[network] = Some(&*proteome.1.provenance.sha256);
        }
    }
    let mut overlaps = find_overlaps(&index, |_| true);
    let evidence =
        SpeciesEvidence { index: &index, tables: &tables, choice: &request.species, proteome_checksums };
    let species = evidence.assign_species(&overlaps, &mut summary);
    members.iter_mut().zip(&species).for_each(|(member, &species)| member.species = species);
    control.check()?;

    // Update outdated symbols and add the proteomes. Both change the nodes.
    let is_renamed =
        synonyms::update_symbols(&mut networks, &species, &id_maps, reading.network.identifier, &mut summary);
    if is_renamed {
        index = NetworkIndex::new(&networks, true);
    }
    if !proteomes.is_empty() {
        let mut completion = Completion {
            request,
            id_maps: &id_maps,
            index: &index,
            networks: &mut networks,
            members: &mut members,
        };
        let species = completion.add_proteomes(&proteomes, &targets, &mut summary)?;
        let to_table = |((proteome, file), species): (Read<Proteome>, usize)| {
            Table::new((proteome.self_scores, file), Some([species; 2]))
        };
        tables.extend(proteomes.into_iter().zip(species).map(to_table));
        index = NetworkIndex::new(&networks, true);
    }
    if is_renamed || !targets.is_empty() {
        Table::match_all(&mut tables, &index, &members);
        overlaps = find_overlaps(&index, |[a, b]| members[a].species == members[b].species);
        control.check()?;
    }
    for (member, network) in members.iter_mut().zip(&index.networks) {
        member.nodes = network.first_node as usize..network.first_node as usize + network.proteins.len();
    }

    // Link the nodes.
    let interactions = block_diagonal(&networks);
    drop(networks);
    if id_maps.is_empty() {
        synonyms::report_likely_synonyms(&overlaps, &index, &members, &interactions, &mut summary);
    }
    let copies = link_copies(overlaps, &members);
    index.share_symbols(&copies);
    let mut links = Links::new(&members, &interactions, copies);
    links.join_tables(&tables)?;
    let table_count = tables.len();
    searcher.search_unlinked_species(&mut tables, &index, &members, &links, &mut summary)?;
    if tables.len() > table_count {
        links.join_tables(&tables)?;
    }
    links.report(&tables, &index, &mut summary)?;
    drop(tables);
    control.check()?;
    let unlinked_species = links.find_unlinked_species();
    let [similarity, paralogs] =
        [links.links, links.paralogs].map(|links| symmetric(interactions.rows(), links));
    let proteins = index.networks.into_iter().flat_map(|network| network.proteins).collect();
    let mut joint = Joint::new(members, proteins, interactions, similarity)
        .expect("the readers check all that a joint graph needs");
    joint.set_paralogs(Some(paralogs).filter(|paralogs| paralogs.nnz() > 0));
    report_links(&joint, &unlinked_species, &mut summary);
    Ok(Loaded { joint, summary })
}

/// Reads the networks with the names that the mapping and FASTA files give them. `sequence_files` are the
/// `--fasta` files, then the proteomes.
fn read_contents(
    request: &Request,
    sequence_files: &[Opened],
    control: &Control,
    summary: &mut Summary,
) -> Result<Contents, Error> {
    let (fasta_files, proteome_files) = sequence_files.split_at(request.fasta.len());
    let (files, (fastas, proteomes)) = rayon::join(
        || networks::read(&request.networks, &request.reading, control),
        || {
            rayon::join(
                || files::all(fasta_files, Opened::fasta),
                || files::all(proteome_files, Opened::proteome),
            )
        },
    );
    let (mut files, fastas, proteomes) = (files?, fastas?, proteomes?);
    let (id_map_count, fasta_count, mut sequences) = (files.mappings.len(), fastas.len(), Vec::new());
    let mut add_fasta = |mappings: &mut Vec<Read<Mapping>>, (fasta, file): Read<Proteome>| {
        mappings.extend((!fasta.names.records.is_empty()).then(|| (fasta.names, file.clone())));
        sequences.push((fasta.self_scores, file));
    };
    fastas.into_iter().for_each(|fasta| add_fasta(&mut files.mappings, fasta));
    let mut mappings = files.mappings;
    let has_mappings =
        !mappings.is_empty() || proteomes.iter().any(|(proteome, _)| !proteome.names.records.is_empty());
    let networks =
        networks::select(files.networks, has_mappings, &request.networks, &request.reading, summary)?;
    let targets = find_targets(
        request,
        &Vec::from_iter(networks.iter().map(|named| (&*named.name, named.network.taxid))),
    )?;
    // The headers of a species that has no network must not rename another species' proteins.
    for (proteome, _) in
        proteomes.iter().zip(&targets).filter(|(_, target)| matches!(target, Target::Network(_)))
    {
        add_fasta(&mut mappings, proteome.clone());
    }
    let networks = networks::add_aliases(networks, &mappings, &sequences, &request.reading, summary);
    if networks.iter().map(Network::size).sum::<usize>() > MAX_PAIRS {
        return Err(Error::TooMany("interactions"));
    }
    mappings.truncate(id_map_count);
    sequences.truncate(fasta_count);
    let is_searched = networks.len() > 1 || !sequence_files.is_empty() || !request.similarity.is_empty();
    let index = NetworkIndex::new(&networks, is_searched);
    Ok(Contents { networks, index, id_maps: mappings, sequences, proteomes, targets })
}

/// Counts the linked proteins, and warns of members and pairs of species that nothing links.
fn report_links(joint: &Joint, unlinked_species: &[[usize; 2]], summary: &mut Summary) {
    if joint.networks().len() == 1 {
        return;
    }
    summary.links = joint.similarity().nnz() / 2;
    let mut fractions = Vec::new();
    for (member, entry) in joint.networks().iter().zip(&mut summary.networks) {
        let is_linked = |&node: &usize| !row(joint.similarity(), node).0.is_empty();
        entry.linked_proteins = member.nodes.clone().filter(is_linked).count();
        fractions.push(format!("{} in {}", share(entry.linked_proteins, entry.proteins), entry.name));
    }
    tracing::info!("{} links between the networks; proteins linked: {}", summary.links, fractions.join(", "));
    let hint = || Hint::new("give {} or {}", Setting::Similarity).and(Setting::Fasta);
    for (has_network, consequence) in
        [(true, "each is clustered by itself"), (false, "no complex can be inferred")]
    {
        let unlinked = summary
            .networks
            .iter()
            .filter(|entry| entry.linked_proteins == 0 && (entry.interactions > 0) == has_network);
        let names = Vec::from_iter(unlinked.map(|entry| &*entry.name)).join(" or ");
        if !names.is_empty() {
            summary.warn(Diagnostic::new(
                format!("nothing links {names} to another network, so {consequence}"),
                hint(),
            ));
        }
    }
    let is_unreported =
        |pair: &&[usize; 2]| pair.iter().all(|&species| summary.networks[species].linked_proteins > 0);
    let format_pair = |pair: &[usize; 2]| pair.map(|species| &*joint.networks()[species].name).join(" and ");
    let pairs: Vec<_> = unlinked_species.iter().filter(is_unreported).map(format_pair).collect();
    if !pairs.is_empty() {
        let message = format!(
            "there is no similarity between {}, so neither gains evidence from the other",
            examples(&pairs)
        );
        summary.warn(Diagnostic::new(message, hint()));
    }
}
