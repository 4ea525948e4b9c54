//! Puts modules, complexes and conserved sets in one result, each linked to those it is part of.

use asmodel_complexes::sort_by_frequency;
use asmodel_graph::{Joint, row};
use rayon::prelude::*;

use crate::result::{Clustering, Identities, Module};
use crate::solve::Solution;

pub(crate) fn assemble(
    joint: Joint,
    Solution { labels, search, statistics, warnings }: Solution,
) -> Clustering {
    let mut result = Clustering {
        identities: Identities::new(search.representatives)
            .expect("a representative is its protein's first node"),
        views: search.views,
        conserved: search.conserved,
        families: search.families,
        modules: build_modules(&joint, &labels),
        statistics,
        warnings,
        ..Clustering::empty(joint)
    };
    for (index, mut complex) in search.complexes.into_iter().enumerate() {
        let nodes = complex.members.iter().flat_map(|&member| result.copies(member));
        let modules = sort_by_frequency(nodes.filter_map(|node| labels[node as usize]).collect());
        complex.module = modules.first().map(|&module| module as usize);
        if let Some(module) = complex.module {
            result.modules[module].complexes.push(index);
        }
        result.complexes.push(complex);
    }
    result
}

fn build_modules(joint: &Joint, labels: &[Option<u32>]) -> Vec<Module> {
    let mut members = vec![Vec::new(); labels.iter().flatten().max().map_or(0, |&last| last as usize + 1)];
    for (protein, label) in (0..).zip(labels).filter_map(|(protein, &label)| Some((protein, label?))) {
        members[label as usize].push(protein);
    }
    let module = |(index, members): (usize, Vec<u32>)| {
        let neighbours = members.iter().flat_map(|&member| row(joint.interactions(), member as usize).0);
        let observed = neighbours.filter(|&&other| labels[other as usize] == Some(index as u32)).count() / 2;
        Module { members, observed, ..Module::default() }
    };
    members.into_par_iter().enumerate().map(module).collect()
}
