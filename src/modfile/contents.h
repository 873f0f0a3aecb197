// What one of gfortran's module files says, as pieces of Fortran.
//
// A file describes all that its module exports, wherever that was defined. Each entity's declaration is
// written as it would stand in the module that defines it, so two files agree about an entity exactly when
// its texts are equal.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace f90cuda::modfile {

struct Entity {
  std::string module; ///< That defines it.
  std::string name;
  bool isType = false;

  auto operator<=>(const Entity &) const = default;
  bool isOfIntrinsicModule() const;
  /// What declarations in `user` call it: "module$name" if it is another module's.
  std::string nameIn(const std::string &user) const { return module == user ? name : module + "$" + name; }
};

struct Reference {
  Entity entity;
  std::string localName;
  bool mayBeDeclaredLater = false;

  auto operator<=>(const Reference &) const = default;
};

/// The parts of a module, in an order that puts declarations before their uses.
enum class Section : std::uint8_t { Types, Objects, Interfaces, ProcedureDeclarations, Namelists, Contained };

struct Declaration {
  Section section = Section::Objects;
  std::string text;
  std::set<Reference> references;
  std::string whyUnwritable; ///< Why it has no text. Completes "because ...".
  // Not in the text, because they depend on more than the entity itself.
  bool isVolatile = false;
  bool isInCommon = false;
};

/// A COMMON or EQUIVALENCE statement.
struct SharedStorage {
  std::string text; ///< Empty if it cannot be written.
  std::vector<Entity> members;
  bool isCommon = false;

  auto operator<=>(const SharedStorage &) const = default;
};

struct Generic {
  std::string module; ///< One that declares it. Not recorded for operators.
  std::set<Entity> specifics;
};

struct Contents {
  std::map<Entity, Declaration> declarations;
  std::multimap<std::string, Entity> exports; ///< By public name.
  std::set<std::string> unusableNames;        ///< Public, but ambiguous or unknown to Flang.
  std::map<std::string, Generic> generics;    ///< By "name", "operator(+)" and the like.
  std::set<SharedStorage> sharedStorage;
};

/// `text` is the decompressed file. Throws BadModuleFile.
Contents readContents(std::string_view text);

/// Adds what `from` knows of the entities of `module`, whose own file is missing.
void gather(const std::string &module, const Contents &from, Contents &into);

} // namespace f90cuda::modfile
