//! Reading reference complexes for each network.

use asmodel_evaluation::{Reference, ReferenceSummary};
use asmodel_formats::sets;
use asmodel_formats::text::Error;

use super::Request;
use super::clusters::{Joined, mismatch};
use super::join::{self, Network};
use crate::request::Reading;

/// Under this share of a reference in the network, the identifiers or the species are probably wrong. The
/// smallest real network tried, PIPs, holds a third of CORUM.
const SUSPICIOUS_COVERAGE: f64 = 0.1;

/// What the files have given one network so far.
#[derive(Default)]
struct Gathered {
    complexes: Vec<(Vec<u32>, Option<String>)>,
    missing: Vec<String>,
    summary: ReferenceSummary,
}

pub fn load(
    networks: &[Network],
    request: &Request,
    reading: &Reading,
) -> Result<Vec<Option<Reference>>, Error> {
    let mut gathered: Vec<_> = networks.iter().map(|_| Gathered::default()).collect();
    for path in &request.scoring.references {
        let all = sets::read(reading.lines(path)?, &|name| join::find(networks, name))?;
        let joins: Vec<_> = networks.iter().map(|network| Joined::new(&all, network)).collect();
        let served = join::served(networks, &joins.iter().map(|joined| joined.fit).collect::<Vec<_>>());
        if !served.contains(&true) {
            return Err(mismatch(path, &all, networks));
        }
        for (index, joined) in joins.into_iter().enumerate().filter(|(index, _)| served[*index]) {
            joined.fit.warn_of_case(path, &networks[index]);
            let Gathered { complexes, missing, summary } = &mut gathered[index];
            summary.files.push(path.display().to_string());
            summary.listed += joined.members.len();
            summary.other_species += all.len() - joined.members.len();
            complexes.extend(
                joined.members.into_iter().zip(joined.names.into_iter().map(|name| name.map(String::from))),
            );
            missing.extend(joined.missing.into_iter().map(String::from));
        }
    }
    let references: Vec<_> = gathered
        .into_iter()
        .zip(networks)
        .map(|(gathered, network)| gathered.finish(network, request))
        .collect();
    match request.scoring.references.first() {
        Some(path) if references.iter().all(Option::is_none) => {
            let least = request.scoring.min_size.get();
            Err(Error::new(
                path.display(),
                format!("has no complex with {least} or more proteins of the network"),
            ))
        }
        _ => Ok(references),
    }
}

impl Gathered {
    fn finish(mut self, network: &Network, request: &Request) -> Option<Reference> {
        let found = super::distinct(self.complexes.iter().flat_map(|(members, _)| members).collect()).len();
        let proteins = found + super::distinct(self.missing).len();
        self.summary = ReferenceSummary {
            min_size: request.scoring.min_size.get(),
            proteins,
            proteins_in_network: found,
            ..self.summary
        };
        let reference = Reference::new(self.complexes, network.proteins.len(), self.summary);
        let (name, complexes) = (&network.member.name, reference.summary().complexes);
        if complexes == 0 {
            return None;
        }
        tracing::info!(
            "{name}: {complexes} reference complexes; {found} of {proteins} reference proteins are in the \
             network, and any others are left out of their complexes"
        );
        if reference.summary().other_species > 0 {
            tracing::info!(
                "{name}: left out {} complexes of other species",
                reference.summary().other_species
            );
        }
        if (found as f64) < SUSPICIOUS_COVERAGE * proteins as f64 {
            tracing::warn!(
                "{name} holds little of the reference; check that the species and identifiers agree"
            );
        }
        Some(reference)
    }
}
