// Finds copies of a project among the packages and tools that a command is shown. An old tree must not see them,
// since they hold its future.
import { existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { escapeRegExp } from '../../protocol/text/escapes.ts';
import { unique } from '../../protocol/text/words.ts';
import { CACHES } from '../dependencies.ts';
import { entriesOf, isWithin, manifestIn, pathsIn, realOf, textOf } from './host.ts';

const NOT_OURS = /(^|\/)(tests?|examples?|fixtures|__fixtures__|docs?|benchmarks?|scripts|tools)\//;
const SITES = [/^python/, /^(site|dist)-packages$/];
const SYSTEM_LIBRARIES = ['/usr/lib', '/usr/local/lib'];

/** Each step is a name, or a pattern for one. */
type Route = (string | RegExp)[];

/** `listed` are the project's files, and `shown` the folders to look in. */
export function ownCopies(root: string, listed: readonly string[], shown: string[]): string[] {
  const own = listed.filter((path) => !NOT_OURS.test(path));
  const named = (file: string, pattern: RegExp): string[] =>
    own.flatMap(
      (path) => (posix.basename(path) === file && pattern.exec(textOf(join(root, path)))?.[1]) || [],
    );
  const packages = own.flatMap((path) => {
    const { name } =
      posix.basename(path) === 'package.json' ? manifestIn(join(root, posix.dirname(path))) : {};
    return typeof name === 'string' ? name : [];
  });
  const modules = unique(
    own.flatMap((path) => /^(?:src\/|lib\/)?(\w+)(?:\/__init__)?\.py$/.exec(path)?.[1] ?? []),
  );
  const routes = [
    ...modules.flatMap(pythonRoutes),
    ...named('Cargo.toml', /^\[package\][^[]*?^name *= *"([^"]+)"/m).map(
      (crate): Route => [/^(src|cache)$/, /./, startingWith(crate, '-\\d')],
    ),
    ...named('go.mod', /^module\s+"?([^\s"]+)/m).flatMap(goRoutes),
  ];
  const artifacts = named('pom.xml', /<project\b(?:[\s\S]*?<\/parent>)?[\s\S]*?<artifactId>([^<]+)/);
  const groups = named('pom.xml', /<groupId>([^<]+)/).map((group) => group.split('.').slice(1));
  routes.push(...groups.flatMap((group) => artifacts.map((artifact) => [...group, artifact])));

  const places = [...shown, ...SYSTEM_LIBRARIES];
  const folders = places.flatMap((place) =>
    basename(place) === 'node_modules' ? place : follow(place, ['node_modules']),
  );
  return unique([
    ...folders.flatMap((folder) => inNodeModules(folder, packages)),
    ...places.flatMap((place) => routes.flatMap((route) => follow(place, route))),
  ]).filter((copy) => places.some((place) => isWithin(copy, realOf(place))));
}

/** From a virtual environment, from the `lib` of an installation, and from pyenv. Tools bring copies along too. */
function pythonRoutes(module: string): Route[] {
  const sites: Route[] = [SITES, ['lib', ...SITES], ['versions', /./, 'lib', ...SITES]];
  const name = startingWith(module, '(\\.py)?$');
  return sites.flatMap((site) => [
    [...site, name],
    [...site, '__pycache__', startingWith(module, '\\.')],
    [...site, /^(pip|setuptools|pkg_resources)$/, '_vendor', name],
  ]);
}

function goRoutes(module: string): Route[] {
  const names = module.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`).split('/');
  return [
    [...names.slice(0, -1), startingWith(names.at(-1) ?? '', '@')],
    ['cache', 'download', ...names, '@v'],
  ];
}

function startingWith(text: string, rest: string): RegExp {
  return new RegExp(`^${escapeRegExp(text)}${rest}`);
}

function follow(from: string, [step, ...rest]: Route): string[] {
  if (step === undefined) return [from];
  const next =
    typeof step === 'string'
      ? [join(from, step)].filter(existsSync)
      : pathsIn(from).filter((path) => step.test(basename(path)));
  return next.flatMap((path) => follow(path, rest));
}

/** At any depth, and with the caches in which tools keep the code that they have compiled. A workspace's link is no copy. */
function inNodeModules(folder: string, packages: string[]): string[] {
  const inside = (parent: string): string[] =>
    entriesOf(parent).flatMap((entry) => (entry.isDirectory() ? join(parent, entry.name) : []));
  const copies = packages
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path) && realOf(path).includes('node_modules'));
  const installed = inside(folder).flatMap((path) =>
    /^(@|\.pnpm$)/.test(basename(path)) ? inside(path) : path,
  );
  return [
    ...copies.map(realOf),
    ...installed.filter((path) => CACHES.test(basename(path))),
    ...installed
      .flatMap((path) => follow(path, ['node_modules']))
      .flatMap((nested) => inNodeModules(nested, packages)),
  ];
}
