//! Runs the search for complexes under many sets of constants, with each eigensolve done once.
//!
//! `tools/quality/calibrate.py` drives it: each line of standard input is a [`Question`] in JSON, and gets one line back.

use std::collections::HashMap;
use std::io::{BufRead, stdin};
use std::path::PathBuf;

use anyhow::{Context, Result};
use asmodel_complexes::{NonNegative, Options, Parameters, Search, SearchResult, Walk, choose_k};
use asmodel_core::spectral::{self, Embedding};
use asmodel_evaluation::{MIN_SIZE, Reference, ReferenceSummary};
use asmodel_graph::Joint;
use asmodel_inputs::{Request, Source};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
struct Inputs {
    networks: Vec<PathBuf>,
    similarity: Vec<PathBuf>,
    fasta: Vec<PathBuf>,
    /// Each as `NAME=FILE`.
    proteomes: Vec<PathBuf>,
    species: String,
}

#[derive(Deserialize)]
struct Question {
    inputs: Inputs,
    constants: Parameters,
    /// Whether the constants of the ties or the candidates differ from those of the last question on these inputs.
    anew: bool,
    cut: f64,
    /// The network whose list is scored, or none for the map of them all.
    network: Option<usize>,
    /// A file with a complex on each line.
    reference: PathBuf,
    /// Whether the answer also lists the complexes.
    listed: bool,
}

/// One set of inputs, kept until the program ends.
struct Case {
    joint: &'static Joint,
    /// Of the nodes with an interaction.
    embedding: Embedding<'static>,
    k: usize,
    search: Option<Search<'static>>,
}

fn embed(joint: &Joint) -> Result<Embedding<'_>> {
    let (options, control) = Default::default();
    Ok(spectral::embed(joint.interactions(), joint.similarity(), choose_k(joint).k, &options, &control)?)
}

impl Case {
    fn load(Inputs { networks, similarity, fasta, proteomes, species }: Inputs) -> Result<Self> {
        let [networks, proteomes] =
            [networks, proteomes].map(|paths| paths.into_iter().map(Source::from).collect());
        let request = Request {
            networks,
            similarity,
            fasta,
            proteomes,
            species: species.parse()?,
            ..Request::default()
        };
        let joint = Box::leak(Box::new(asmodel_inputs::load(&request)?.joint));
        let networked = Box::leak(Box::new(joint.networked().0));
        Ok(Self { joint, embedding: embed(networked)?, k: choose_k(networked).k, search: None })
    }

    fn find(&mut self, options: &Options, anew: bool) -> Result<SearchResult> {
        let mut cosines = |apart: Option<&Joint>, pairs: &[(u32, u32)]| match apart {
            Some(joint) => embed(joint).map(|embedding| embedding.cosines(choose_k(joint).k, pairs)),
            None => Ok(self.embedding.cosines(self.k, pairs)),
        };
        let search = match self.search.take().filter(|_| !anew) {
            Some(search) => search,
            None => Search::new(self.joint, options, Walk::Embedding(&mut cosines), &Default::default())?,
        };
        Ok(self.search.insert(search).select_complexes(options))
    }

    fn answer(&mut self, question: Question) -> Result<Value> {
        let options = Options {
            parameters: question.constants,
            min_score: NonNegative::literal(question.cut),
            ..Options::default()
        };
        let (found, joint) = (self.find(&options, question.anew)?, self.joint);
        let (nodes, sets): (Vec<u32>, Vec<Vec<u32>>) = match question.network {
            Some(network) => (
                joint.networks()[network].nodes.clone().map(|node| node as u32).collect(),
                found.views[network].iter().map(|view| view.members.clone()).collect(),
            ),
            None => {
                (found.representatives.clone(), found.complexes.iter().map(|c| c.members.clone()).collect())
            }
        };
        let by_name: HashMap<&str, u32> =
            nodes.iter().map(|&node| (joint.name(node as usize), node)).collect();
        let set = |line: &str| {
            let mut members: Vec<u32> =
                line.split('\t').filter_map(|name| by_name.get(name).copied()).collect();
            members.sort_unstable();
            members.dedup();
            (members, None)
        };
        let text = std::fs::read_to_string(&question.reference).context("cannot read the reference")?;
        let summary = ReferenceSummary { min_size: MIN_SIZE, ..ReferenceSummary::default() };
        let score = Reference::new(text.lines().map(set).collect(), by_name.len(), summary).score(&sets);
        let names = || (0..joint.order()).map(|node| joint.name(node)).collect::<Vec<_>>();
        Ok(
            json!({ "score": score, "constants": options.parameters, "found": question.listed.then_some(&found), "names": question.listed.then(names) }),
        )
    }
}

fn main() -> Result<()> {
    let mut cases = HashMap::new();
    for line in stdin().lock().lines() {
        let question: Question = serde_json::from_str(&line?)?;
        if !cases.contains_key(&question.inputs) {
            cases.insert(question.inputs.clone(), Case::load(question.inputs.clone())?);
        }
        let case = cases.get_mut(&question.inputs).expect("it was just loaded");
        println!("{}", case.answer(question)?);
    }
    Ok(())
}
