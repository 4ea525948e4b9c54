//! GO enrichment of clusters.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use crate::annotations::Annotations;
use crate::hypergeometric::ln_q_values;
use crate::ontology::Term;

/// The paper calls a term enriched when some cluster has a p-value under this for it.
pub const ENRICHED_P_VALUE: f64 = 1e-3;
/// One protein alone says nothing of a clustering, though a rare term gives it a small p-value.
const SMALLEST_IN_SUMMARY: usize = 2;

/// One term in one cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// The term, for [`Annotations::term`].
    pub term: u32,
    /// The cluster's proteins that have it.
    pub count: u32,
    /// The natural logarithm of the p-value.
    pub ln_p: f64,
    /// The natural logarithm of the q-value, corrected for all terms tested in this cluster.
    pub ln_q: f64,
}

impl Finding {
    /// The p-value, which is 0 under about 1e-323.
    pub fn p_value(&self) -> f64 {
        self.ln_p.exp()
    }

    /// The q-value, which is 0 under about 1e-323.
    pub fn q_value(&self) -> f64 {
        self.ln_q.exp()
    }
}

/// The paper's summary of an enrichment, over clusters of two or more proteins.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EnrichmentSummary {
    /// The number of such clusters.
    pub clusters: usize,
    /// Those whose best p-value is under [`ENRICHED_P_VALUE`].
    pub enriched_clusters: usize,
    /// The distinct terms with such a p-value in some cluster.
    pub enriched_terms: usize,
}

/// The tests of a list of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Enrichment {
    /// For each cluster, every tested term that one of its proteins has, best first.
    pub clusters: Vec<Vec<Finding>>,
    /// The paper's summary.
    pub summary: EnrichmentSummary,
}

impl Enrichment {
    /// The best findings of one cluster: at most `most`, with a q-value of at most `max_q`.
    pub fn best(&self, cluster: usize, max_q: f64, most: usize) -> &[Finding] {
        let (findings, limit) = (&self.clusters[cluster], max_q.ln());
        &findings[..findings.iter().take(most).take_while(|finding| finding.ln_q <= limit).count()]
    }
}

/// A [`Finding`] with all that a reader needs to check it.
#[derive(Clone, Debug, PartialEq)]
pub struct EnrichedTerm {
    /// The cluster's index.
    pub cluster: usize,
    /// The term.
    pub term: Arc<Term>,
    /// The natural logarithm of the p-value.
    pub ln_p: f64,
    /// The natural logarithm of the q-value.
    pub ln_q: f64,
    /// The cluster's proteins that have the term, ascending.
    pub proteins: Vec<u32>,
    /// The number of the cluster's proteins.
    pub cluster_size: usize,
    /// The number of the network's proteins that have the term.
    pub network_count: usize,
    /// The number of the network's proteins.
    pub network_size: usize,
}

impl Annotations {
    /// Spells out `findings` of the cluster with this index and these `members`.
    pub fn explain(&self, cluster: usize, members: &[u32], findings: &[Finding]) -> Vec<EnrichedTerm> {
        if findings.is_empty() {
            return Vec::new();
        }
        let terms_of = |&node: &u32| self.terms_of(node).iter().map(move |&term| (term, node));
        let carried = crate::distinct(members.iter().flat_map(terms_of).collect());
        let explain = |&Finding { term, count, ln_p, ln_q }: &Finding| {
            let start = carried.partition_point(|&(other, _)| other < term);
            EnrichedTerm {
                cluster,
                term: self.ontology.terms[term as usize].clone(),
                ln_p,
                ln_q,
                proteins: carried[start..start + count as usize].iter().map(|&(_, node)| node).collect(),
                cluster_size: members.len(),
                network_count: self.carriers[term as usize] as usize,
                network_size: self.population.size(),
            }
        };
        findings.iter().map(explain).collect()
    }

    /// Tests each of `clusters`, which hold distinct nodes of the network, against the whole network.
    pub fn enrich(&self, clusters: &[Vec<u32>]) -> Enrichment {
        let findings: Vec<_> = clusters.par_iter().map(|cluster| self.test(cluster)).collect();
        let counted =
            || findings.iter().zip(clusters).filter(|(_, cluster)| cluster.len() >= SMALLEST_IN_SUMMARY);
        let enriched = |findings: &[Finding]| findings.partition_point(|f| f.ln_p < ENRICHED_P_VALUE.ln());
        let terms = counted().flat_map(|(findings, _)| &findings[..enriched(findings)]);
        let summary = EnrichmentSummary {
            clusters: counted().count(),
            enriched_clusters: counted().filter(|(findings, _)| enriched(findings) > 0).count(),
            enriched_terms: crate::distinct(terms.map(|finding| finding.term).collect()).len(),
        };
        Enrichment { clusters: findings, summary }
    }

    fn test(&self, cluster: &[u32]) -> Vec<Finding> {
        let mut terms: Vec<u32> = cluster.iter().flat_map(|&node| self.terms_of(node)).copied().collect();
        terms.sort_unstable();
        let finding = |run: &[u32]| Finding {
            term: run[0],
            count: run.len() as u32,
            ln_p: self.population.ln_tail(self.carriers[run[0] as usize] as usize, cluster.len(), run.len()),
            ln_q: 0.0,
        };
        let mut findings: Vec<_> = terms.chunk_by(u32::eq).map(finding).collect();
        // A term and its parent often have the same proteins; the deeper one says more.
        let depth = |finding: &Finding| self.ontology.depths[finding.term as usize];
        findings.sort_by(|a, b| a.ln_p.total_cmp(&b.ln_p).then_with(|| depth(b).cmp(&depth(a))));
        let ln_p_values: Vec<f64> = findings.iter().map(|finding| finding.ln_p).collect();
        for (finding, ln_q) in findings.iter_mut().zip(ln_q_values(&ln_p_values, self.summary().tested_terms))
        {
            finding.ln_q = ln_q;
        }
        findings
    }
}
