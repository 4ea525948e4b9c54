//! The work of the calls on one network: `read_network`, `score`, `matches` and `enrich`.

use asmodel_core::{Curated, Joint, MemoryBudget, Reference};
use asmodel_inputs::curated::Clusters;
use asmodel_pipeline::{Job, TermSelection, tables};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::call::Call;
use crate::data::Input;
use crate::errors::{of_inputs, of_value};
use crate::keywords::{Keywords, Networks};
use crate::tables::Columns;

/// The proteins' names, and each interaction's two positions among them and weight.
type Edges<'py> =
    (Vec<String>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<f64>>);

#[pyfunction]
pub fn read_network<'py>(call: Call<'py>, networks: Networks, keywords: Keywords) -> PyResult<Edges<'py>> {
    let (mut inputs, py) = (keywords.job(networks)?.inputs, call.py());
    if inputs.networks.len() != 1 || inputs.reading.network.taxids.len() > 1 {
        return Err(PyValueError::new_err("this call takes one network, and at most one taxid"));
    }
    inputs.reading.memory_budget = MemoryBudget::default().resolve();
    let (names, (first, second, weights)): (_, (Vec<_>, Vec<_>, Vec<_>)) = call.run(|caller| {
        let network =
            asmodel_inputs::read_network_with(&inputs.networks[0].path, &inputs.reading, &caller.control);
        let network = network.map_err(of_inputs)?;
        Ok((network.names().map(String::from).collect(), network.edges().collect()))
    })?;
    Ok((names, first.into_pyarray(py), second.into_pyarray(py), weights.into_pyarray(py)))
}

/// Reads a network, its clusters and what is known of it, and hands them to `work`.
fn evaluate<T: Send>(
    call: &Call,
    clusters: Input,
    mut job: Job,
    work: impl FnOnce(&Joint, &Clusters, Curated) -> PyResult<T> + Send,
) -> PyResult<T> {
    let path = clusters.path("clusters", &mut job.inputs.reading);
    call.run(|caller| {
        job.inputs.reading.memory_budget = MemoryBudget::default().resolve();
        let loaded = asmodel_inputs::load_clusters(&path, &job.inputs, &job.standards, &caller.control);
        let (joint, clusters, curated) = loaded.map_err(of_inputs)?;
        work(&joint, &clusters, curated)
    })
}

fn reference(curated: Curated) -> PyResult<Reference> {
    curated.reference.ok_or_else(|| PyValueError::new_err("no reference fits the network"))
}

/// The score and the account of the reference, each as JSON.
#[pyfunction]
pub fn score(
    call: Call,
    clusters: Input,
    networks: Networks,
    keywords: Keywords,
) -> PyResult<(String, String)> {
    evaluate(&call, clusters, keywords.job(networks)?, |_, clusters, curated| {
        let reference = reference(curated)?;
        let score = serde_json::to_string(&reference.score(&clusters.members)).map_err(of_value)?;
        Ok((score, serde_json::to_string(reference.summary()).map_err(of_value)?))
    })
}

#[pyfunction]
pub fn matches(call: Call, clusters: Input, networks: Networks, keywords: Keywords) -> PyResult<Columns> {
    evaluate(&call, clusters, keywords.job(networks)?, |_, clusters, curated| {
        Ok(tables::matches(&reference(curated)?, clusters).into())
    })
}

#[pyfunction]
pub fn enrich(call: Call, clusters: Input, networks: Networks, keywords: Keywords) -> PyResult<Columns> {
    let selection: TermSelection = keywords.parse()?;
    evaluate(&call, clusters, keywords.job(networks)?, |joint, Clusters { members, labels, .. }, curated| {
        let annotations =
            curated.annotations.ok_or_else(|| PyValueError::new_err("no annotations fit the network"))?;
        let enrichment = annotations.enrich(members);
        let explain =
            |index: usize| annotations.explain(index, &members[index], selection.select(&enrichment, index));
        let rows: Vec<_> = (0..members.len()).into_par_iter().flat_map_iter(explain).collect();
        Ok(tables::terms(joint, &rows, |index| labels[index].clone()).into())
    })
}
