//! Inputs for `cluster`, and reading what it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::harness::Sandbox;

/// The fixtures' two networks and their hits, once [`Sandbox::with_fixtures`] has copied them.
pub const PAIR: &str = "alpha.tsv beta.tsv --similarity hits.m8";
/// The fixtures' reference complexes and annotations.
pub const STANDARDS: &str = "--reference alpha-reference.gmt --reference beta-reference.gmt \
                             --annotations alpha.gaf --annotations beta.gaf --ontology go.obo";

/// An edge list from words such as `a-b b-c`.
pub fn edge_list(edges: &str) -> String {
    edges.split_whitespace().map(|edge| edge.replace('-', "\t") + "\n").collect()
}

impl Sandbox {
    pub fn with_fixtures() -> Self {
        let sandbox = Self::new();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                fs::copy(&path, sandbox.path(path.file_name().unwrap())).unwrap();
            }
        }
        sandbox
    }

    /// The cells of each line of a tab-separated file.
    pub fn sets(&self, name: &str) -> Vec<Vec<String>> {
        self.read(name).lines().map(|line| line.split('\t').map(String::from).collect()).collect()
    }

    /// The rows of a table, each by its columns' names.
    pub fn table(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        let mut rows = self.sets(name);
        let header = rows.remove(0);
        assert!(rows.iter().all(|row| row.len() == header.len()), "{name} is ragged");
        rows.into_iter().map(|row| header.iter().cloned().zip(row).collect()).collect()
    }

    pub fn record(&self, folder: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap()
    }

    /// Every file of a folder, hidden ones included.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let read = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.list(folder).into_iter().map(read).collect()
    }

    /// The text files of a run, which hold no times or checksums.
    pub fn results(&self, folder: &str) -> BTreeMap<String, String> {
        let texts =
            self.list(folder).into_iter().filter(|name| name.ends_with(".tsv") || name.ends_with(".txt"));
        texts.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }
}
