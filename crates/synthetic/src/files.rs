//! A sample as the files that users bring.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::{Group, Network, Sample, names, ordered};

/// NCBI's taxon for synthetic constructs.
const TAXON: u32 = 32630;
/// Invented terms are numbered from here, clear of the Gene Ontology's own.
const FIRST_TERM: usize = 9_000_001;
const COMPONENT_ROOT: &str = "GO:0005575";
const PROCESS_ROOT: &str = "GO:0008150";
/// One annotation in this many is missing, as curation is never complete.
const UNCURATED: u32 = 7;
/// About what BLOSUM62 gives a sequence against itself.
const BITS_PER_RESIDUE: f64 = 2.0;

/// One file of a sample. The numbers are indices of species: the networks, then the proteomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum File {
    /// An edge list.
    Interactions(usize),
    /// The planted modules, one a line.
    Reference(usize),
    /// The planted modules with their names, in GMT.
    NamedReference(usize),
    /// The proteins' modules and processes, in GAF 2.2.
    Annotations(usize),
    /// The links and the self hits, in BLAST's 12 columns.
    Hits,
    /// The proteins of a species with no network, one a line.
    Proteome(usize),
    /// That species' links to the networks and its self hits, in BLAST's 12 columns.
    ProteomeHits(usize),
    /// The terms of the annotations, in OBO.
    Ontology,
}

impl File {
    /// The file's name.
    pub fn name(self) -> String {
        let (network, ending) = match self {
            Self::Interactions(network) => (network, ".tsv"),
            Self::Reference(network) => (network, "-reference.txt"),
            Self::NamedReference(network) => (network, "-reference.gmt"),
            Self::Annotations(network) => (network, ".gaf"),
            Self::Proteome(species) => (species, "-proteome.txt"),
            Self::ProteomeHits(species) => (species, "-hits.m8"),
            Self::Hits => return "hits.m8".to_owned(),
            Self::Ontology => return "go.obo".to_owned(),
        };
        format!("{}{ending}", names::species(network))
    }
}

impl Sample {
    /// The files that hold the sample.
    pub fn files(&self) -> Vec<File> {
        let kinds = [File::Interactions, File::Reference, File::NamedReference, File::Annotations];
        let per_network = (0..self.networks.len()).flat_map(|network| kinds.map(|kind| kind(network)));
        let kinds = [File::Proteome, File::ProteomeHits, File::Reference, File::NamedReference];
        let per_proteome = (self.networks.len()..)
            .take(self.proteomes.len())
            .flat_map(|species| kinds.map(|kind| kind(species)));
        let has_hits = self.networks.len() + self.proteomes.len() > 1;
        per_network
            .chain(per_proteome)
            .chain([File::Ontology])
            .chain(has_hits.then_some(File::Hits))
            .collect()
    }

    /// Writes one of [`Self::files`].
    pub fn write(&self, file: File, out: &mut impl Write) -> io::Result<()> {
        let proteome = |species: usize| &self.proteomes[species - self.networks.len()];
        match file {
            File::Interactions(network) => self.write_interactions(&self.networks[network], out),
            File::Reference(network) | File::NamedReference(network) => {
                let modules =
                    self.networks.get(network).map_or_else(|| &proteome(network).modules, |own| &own.modules);
                for Group { name, members } in modules {
                    if matches!(file, File::NamedReference(_)) {
                        write!(out, "{name} complex\tna\t")?;
                    }
                    let members: Vec<_> = members.iter().map(|&node| self.name(node)).collect();
                    writeln!(out, "{}", members.join("\t"))?;
                }
                Ok(())
            }
            File::Annotations(network) => self.write_annotations(&self.networks[network], out),
            File::Hits => self.write_hits(
                &self.links,
                self.networks.iter().flat_map(|network| network.nodes.clone()),
                out,
            ),
            File::Proteome(species) => {
                proteome(species).nodes.clone().try_for_each(|node| writeln!(out, "{}", self.name(node)))
            }
            File::ProteomeHits(species) => {
                self.write_hits(&proteome(species).links, proteome(species).nodes.clone(), out)
            }
            File::Ontology => self.write_ontology(out),
        }
    }

    pub(crate) fn name(&self, node: u32) -> &str {
        &self.proteins[node as usize]
    }

    fn write_interactions(&self, network: &Network, out: &mut impl Write) -> io::Result<()> {
        let mut edges: Vec<_> = network.interactions.iter().map(|&(u, v)| ordered(u, v)).collect();
        edges.sort_unstable();
        edges.into_iter().try_for_each(|(u, v)| writeln!(out, "{}\t{}", self.name(u), self.name(v)))
    }

    /// Bit scores are such that equation 2 gives back each link's similarity.
    fn write_hits(
        &self,
        links: &[(u32, u32, f32)],
        nodes: impl Iterator<Item = u32>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut hits = links.to_vec();
        hits.extend(nodes.map(|node| (node, node, 1.0)));
        hits.sort_unstable_by_key(|&(u, v, _)| (u, v));
        for (u, v, similarity) in hits {
            let similarity = f64::from(similarity);
            let bits = similarity * BITS_PER_RESIDUE * f64::from(residues(u) * residues(v)).sqrt();
            let aligned = residues(u).min(residues(v));
            let identity = 20.0 + 80.0 * similarity;
            let mismatches = (f64::from(aligned) * (1.0 - identity / 100.0)) as u32;
            let exponent = (bits * std::f64::consts::LOG10_2) as u32;
            write!(out, "{}\t{}\t{identity:.1}\t{aligned}\t{mismatches}\t0\t", self.name(u), self.name(v))?;
            writeln!(out, "1\t{aligned}\t1\t{aligned}\t1e-{exponent}\t{bits:.1}")?;
        }
        Ok(())
    }

    /// Each group's name, with its term's number and whether it is a process.
    fn terms(&self) -> BTreeMap<&str, (usize, bool)> {
        let mut terms = BTreeMap::new();
        for (group, process) in self.networks.iter().flat_map(groups) {
            let number = FIRST_TERM + terms.len();
            terms.entry(group.name.as_str()).or_insert((number, process));
        }
        terms
    }

    fn write_ontology(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "format-version: 1.2\nremark: invented terms, made by asmodel generate")?;
        for (id, name) in [(COMPONENT_ROOT, "cellular_component"), (PROCESS_ROOT, "biological_process")] {
            writeln!(out, "\n[Term]\nid: {id}\nname: {name}\nnamespace: {name}")?;
        }
        for (name, (number, process)) in self.terms() {
            let (noun, namespace, root) = if process {
                ("pathway", "biological_process", PROCESS_ROOT)
            } else {
                ("complex", "cellular_component", COMPONENT_ROOT)
            };
            writeln!(
                out,
                "\n[Term]\nid: GO:{number}\nname: {name} {noun}\nnamespace: {namespace}\nis_a: {root}"
            )?;
        }
        Ok(())
    }

    fn write_annotations(&self, network: &Network, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "!gaf-version: 2.2\n!invented annotations, made by asmodel generate")?;
        let terms = self.terms();
        for (group, process) in groups(network) {
            let (relation, evidence, aspect) =
                if process { ("involved_in", "IMP", 'P') } else { ("part_of", "IDA", 'C') };
            let term = terms[group.name.as_str()].0;
            for &node in group.members.iter().filter(|&&node| (node + u32::from(process)) % UNCURATED != 0) {
                let name = self.name(node);
                write!(out, "DEMO\t{name}\t{name}\t{relation}\tGO:{term}\tDEMO:1\t{evidence}\t\t{aspect}")?;
                writeln!(out, "\t\t\tprotein\ttaxon:{TAXON}\t20140101\tDEMO\t\t")?;
            }
        }
        Ok(())
    }
}

/// A network's modules and processes, each with whether it is a process.
fn groups(network: &Network) -> impl Iterator<Item = (&Group, bool)> {
    let modules = network.modules.iter().map(|group| (group, false));
    modules.chain(network.processes.iter().map(|group| (group, true)))
}

/// A protein's length, from 250 to 761, scattered by Knuth's multiplicative hash.
fn residues(node: u32) -> u32 {
    250 + (node.wrapping_mul(2_654_435_761) >> 23)
}
