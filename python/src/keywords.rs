//! Python's keywords, parsed by the `clap` definitions of the libraries' options.
//!
//! A keyword has the option's name, with `_` for `-`. A new option therefore needs no code here.

use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use asmodel_inputs::{Data, OptionFormatter, Reading, Setting, Source};
use asmodel_options::OutOfRange;
use asmodel_pipeline::Job;
use clap::error::ContextKind;
use clap::{Arg, ArgAction, Command};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::data::Input;

/// Networks, each with any name that it was given.
pub type Networks = Vec<(Option<String>, Input)>;

#[derive(FromPyObject)]
enum Proteome {
    File(PathBuf),
    Names(Vec<String>),
}

/// The keywords of a call. `asmodel._options` has refused unknown ones, and left out those that are `None`.
#[derive(FromPyObject)]
#[pyo3(transparent)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

/// Formats a setting as the keyword that sets it, as in `header=False`.
fn format_keyword(setting: Setting, value: Option<&str>) -> String {
    let name = setting.key().replace('-', "_");
    match (setting, value) {
        (Setting::Network, _) => "`network={name: ...}`".into(),
        (_, None) => format!("`{name}`"),
        (_, Some("yes")) => format!("`{name}=True`"),
        (_, Some("no")) => format!("`{name}=False`"),
        (_, Some(number)) if number.parse::<f64>().is_ok() => format!("`{name}={number}`"),
        (_, Some(text)) => format!("`{name}={text:?}`"),
    }
}

impl<'py> Keywords<'py> {
    /// The job that the keywords describe, on `networks`.
    pub fn job(&self, networks: Networks) -> PyResult<Job> {
        let mut held = Reading::default();
        let mut job: Job = self.parse_holding(&mut held)?;
        let is_single = networks.len() == 1;
        let to_source = |(number, (name, input)): (usize, (Option<String>, Input))| {
            let default_name = if is_single { "network".into() } else { format!("network-{number}") };
            let name = name.or(matches!(input, Input::Memory(_)).then_some(default_name));
            Source { path: input.path(name.as_deref().unwrap_or_default(), &mut held), name }
        };
        job.inputs.networks = (1..).zip(networks).map(to_source).collect();
        let proteomes: Vec<(Option<String>, Proteome)> = self.get("proteomes")?.unwrap_or_default();
        let to_source = |(name, proteome): (Option<String>, Proteome)| match proteome {
            Proteome::File(path) => Source { name, path },
            Proteome::Names(names) => {
                Source { name, path: held.hold("proteome", Data::Text(names.join("\n").into_bytes().into())) }
            }
        };
        job.inputs.proteomes = proteomes.into_iter().map(to_source).collect();
        job.inputs.search_directory = self.get("search_folder")?;
        job.inputs.reading.memory = held.memory;
        job.inputs.reading.option_formatter = OptionFormatter(format_keyword);
        job.config.seed = self.get("seed")?.unwrap_or(0);
        Ok(job)
    }

    /// The options `T`, from the keywords that name them. Other keywords are ignored.
    pub fn parse<T: clap::Args>(&self) -> PyResult<T> {
        self.parse_holding(&mut Reading::default())
    }

    /// As [`Self::parse`]. Data that is given for a path is stored in `held`.
    fn parse_holding<T: clap::Args>(&self, held: &mut Reading) -> PyResult<T> {
        let command = T::augment_args(Command::new("asmodel").no_binary_name(true));
        let mut command = command.mut_args(|option| option.required(false));
        command.build();
        let (mut arguments, mut supplied) = (Vec::new(), Vec::new());
        for option in command.get_arguments().filter(|option| !option.is_positional()) {
            let keyword = option.get_long().unwrap_or(option.get_id().as_str()).replace('-', "_");
            if let Some(value) = self.0.get_item(&keyword)? {
                arguments.extend(self.to_arguments(option, &keyword, &value, held)?);
                supplied.push((option.to_string(), keyword, value));
            }
        }
        let options =
            command.try_get_matches_from(arguments).and_then(|matches| T::from_arg_matches(&matches));
        options.map_err(|error| {
            let option = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            match supplied.iter().find(|(name, ..)| *name == option) {
                Some((_, keyword, value)) => to_exception(&error, keyword, value),
                None => {
                    let keyword = option.trim_start_matches('-').split(' ').next().unwrap_or_default();
                    PyValueError::new_err(format!(
                        "the other keywords require `{}`",
                        keyword.replace('-', "_")
                    ))
                }
            }
        })
    }

    /// The command-line arguments that set `option` to `value`.
    fn to_arguments(
        &self,
        option: &Arg,
        keyword: &str,
        value: &Bound<PyAny>,
        held: &mut Reading,
    ) -> PyResult<Vec<OsString>> {
        let flag = option.get_long().map_or_else(|| format!("-{keyword}"), |long| format!("--{long}"));
        if !option.get_action().takes_values() {
            return Ok(Vec::from_iter((self.get(keyword)? == Some(true)).then(|| flag.into())));
        }
        let items = match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
            _ => vec![value.clone()],
        };
        let texts = || items.iter().map(ToString::to_string);
        let values: Vec<OsString> =
            if option.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>() {
                let to_path = |item: &Bound<PyAny>| Ok(item.extract::<Input>()?.path(keyword, held).into());
                items.iter().map(to_path).collect::<PyResult<_>>()?
            } else if option.get_value_delimiter().is_some() {
                texts().map(|text| Vec::from_iter(text.split(',').map(str::trim)).join(",").into()).collect()
            } else if matches!(option.get_action(), ArgAction::Append) {
                texts().map(OsString::from).collect()
            } else if let ("max_memory", Ok(bytes)) = (keyword, value.extract::<u64>()) {
                vec![format!("{bytes}B").into()]
            } else {
                vec![Vec::from_iter(texts()).join(",").into()]
            };
        // An empty list overrides a default list.
        let is_cleared = values.is_empty() && !option.get_default_values().is_empty();
        let values = values.into_iter().chain(is_cleared.then(|| "none".into()));
        Ok(values.map(|value| OsString::from_iter([format!("{flag}=").into(), value])).collect())
    }

    /// The keyword `name`, if it was given.
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        value.extract().map(Some).map_err(|error| {
            let (error, py): (PyErr, _) = (Into::into(error), value.py());
            let message = format!("{name} cannot be {value:?}: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyTypeError::new_err(message)
            } else {
                PyValueError::new_err(message)
            }
        })
    }
}

/// The exception for a `value` of `keyword` that clap refused. A non-number for a number is a `TypeError`.
fn to_exception(error: &clap::Error, keyword: &str, value: &Bound<PyAny>) -> PyErr {
    let reason = match (error.source(), error.get(ContextKind::ValidValue)) {
        (Some(source), _) => source.to_string(),
        (None, Some(choices)) => format!("expected one of {choices}"),
        (None, None) => error.kind().to_string(),
    };
    let message = format!("{keyword} cannot be {value:?}: {reason}");
    let is_numeric = error
        .source()
        .is_some_and(|source| source.is::<OutOfRange>() || source.is::<std::num::ParseIntError>());
    if is_numeric && value.extract::<f64>().is_err() {
        PyTypeError::new_err(message)
    } else {
        PyValueError::new_err(message)
    }
}
