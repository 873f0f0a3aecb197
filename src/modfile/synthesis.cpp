#include "modfile/synthesis.h"

#include "modfile/expression_writer.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::modfile {
namespace {

class Synthesizer {
public:
  Synthesizer(const std::string &module, const Contents &contents, const FindContents &findContents)
      : module_(module), contents_(contents), findContents_(findContents) {}

  Synthesis run(const std::set<std::string> &hiddenNames) {
    findObstacles();
    findUnusableNames();
    for (const auto &[name, entity] : contents_.exports)
      if (!unusableNames_.contains(name)) addExport(name, entity);

    // Constants come before the generics, which could otherwise capture their structure constructors.
    std::string body;
    for (const Section section : {Section::Types, Section::Objects, Section::Interfaces,
                                  Section::ProcedureDeclarations, Section::Namelists})
      body += declarationsOf(section);
    body += sharedStorage();
    for (const auto &[name, generic] : contents_.generics)
      if (!unusableNames_.contains(name)) body += declareGeneric(name, generic);
    body += "contains\n" + declarationsOf(Section::Contained);

    for (const std::string &name : unusableNames_) publicNames_.insert(name);
    for (const std::string &name : hiddenNames)
      if (!publicNames_.contains(name) && !isTaken(name)) unusableNames_.insert(name);
    result_.source = "module " + module_ + "\n" + head() + body + "end\n";
    return std::move(result_);
  }

private:
  const std::string &module_;
  const Contents &contents_;
  const FindContents &findContents_;
  Synthesis result_;
  std::map<Entity, std::string> obstacles_;
  std::set<std::string> unusableNames_;
  std::set<std::string> publicNames_;
  std::multimap<std::string, Entity> imports_; ///< By local name.
  std::set<std::string> volatileNames_;
  std::set<Entity> declared_;

  static const Declaration *find(const Contents *contents, const Entity &entity) {
    if (!contents) return nullptr;
    const auto found = contents->declarations.find(entity);
    return found == contents->declarations.end() ? nullptr : &found->second;
  }

  bool isUsable(const Entity &entity) const {
    return entity.isOfIntrinsicModule() || (find(&contents_, entity) && !obstacles_.contains(entity));
  }

  bool isTaken(const std::string &name) const {
    return imports_.contains(name) || declared_.contains({module_, name, false}) ||
           declared_.contains({module_, name, true});
  }

  /// gfortran believes this file about the entities of other modules, but Flang will read their own files.
  void findObstacles() {
    for (const auto &[entity, declaration] : contents_.declarations) {
      const Declaration *original =
          entity.module == module_ ? &declaration : find(findContents_(entity.module), entity);
      if (!declaration.whyUnwritable.empty())
        obstacles_[entity] = declaration.whyUnwritable;
      else if (!original || !original->whyUnwritable.empty() || original->text != declaration.text)
        obstacles_[entity] = "module '" + entity.module + "' now declares it otherwise";
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto &[entity, declaration] : contents_.declarations)
        for (const Reference &reference : declaration.references)
          if (!isUsable(reference.entity))
            changed |= obstacles_.try_emplace(entity, "it needs '" + reference.entity.name + "'").second;
    }
  }

  void findUnusableNames() {
    unusableNames_ = contents_.unusableNames;
    const auto check = [&](const std::string &name, const Entity &entity) {
      if (isUsable(entity)) return;
      const auto whyUnwritable = obstacles_.find(entity);
      const std::string reason =
          whyUnwritable == obstacles_.end() ? "it has no declaration" : whyUnwritable->second;
      // An operator cannot be made ambiguous, and without this specific it could mean something else.
      if (!isIdentifier(name))
        throw BadModuleFile("has '" + entity.name + "' in " + llvm::StringRef(name).upper() +
                            ", which cannot be read because " + reason);
      if (unusableNames_.insert(name).second)
        result_.problems.push_back("'" + entity.name + "' of module '" + module_ +
                                   "' cannot be read because " + reason);
    };
    for (const auto &[name, entity] : contents_.exports) check(name, entity);
    for (const auto &[name, generic] : contents_.generics)
      for (const Entity &specific : generic.specifics) {
        check(name, specific);
        // The file does not say which of the IEEE modules' generics a renamed one is.
        if (specific.isOfIntrinsicModule() && isIdentifier(name) && !name.starts_with("ieee_"))
          unusableNames_.insert(name);
      }
  }

  void import(const std::string &localName, const Entity &entity) {
    if (entity.module == module_) return;
    const auto [first, last] = imports_.equal_range(localName);
    const auto isSame = [&](const auto &entry) {
      return entry.second.module == entity.module && entry.second.name == entity.name;
    };
    if (std::none_of(first, last, isSame)) imports_.emplace(localName, entity);
  }

  void addExport(const std::string &name, const Entity &entity) {
    publicNames_.insert(name);
    import(name, entity);
    const Declaration *declaration = find(&contents_, entity);
    if (declaration && declaration->isVolatile) volatileNames_.insert(name);
  }

  std::string declareAfterItsNeeds(const Entity &entity, Section section) {
    const Declaration *declaration = find(&contents_, entity);
    if (entity.module != module_ || !isUsable(entity) || !declaration || declaration->section != section ||
        !declared_.insert(entity).second)
      return "";
    std::string text;
    for (const Reference &reference : declaration->references) {
      import(reference.localName, reference.entity);
      if (!reference.mayBeDeclaredLater) text += declareAfterItsNeeds(reference.entity, section);
    }
    return text + declaration->text;
  }

  std::string declarationsOf(Section section) {
    std::string text;
    for (const auto &[entity, declaration] : contents_.declarations)
      text += declareAfterItsNeeds(entity, section);
    return text;
  }

  /// A variable whose storage cannot be described exactly is VOLATILE, which keeps it out of kernels.
  std::string sharedStorage() {
    const auto isDeclared = [&](const Entity &entity) { return declared_.contains(entity); };
    std::string text;
    std::set<Entity> inCommon;
    for (const SharedStorage &storage : contents_.sharedStorage) {
      const bool isExact = !storage.text.empty() && std::ranges::all_of(storage.members, isDeclared);
      if (isExact) text += storage.text;
      for (const Entity &member : storage.members) {
        if (!isExact && isDeclared(member)) volatileNames_.insert(member.name);
        if (storage.isCommon) inCommon.insert(member);
      }
    }
    for (const Entity &entity : declared_) {
      const Declaration &declaration = contents_.declarations.at(entity);
      if (declaration.isVolatile || (declaration.isInCommon && !inCommon.contains(entity)))
        volatileNames_.insert(entity.name);
    }
    for (const std::string &name : volatileNames_) text += "volatile::" + name + "\n";
    return text;
  }

  const Generic *genericOf(const std::string &module, const std::string &name) const {
    const bool isOther =
        !module.empty() && module != module_ && !Entity{.module = module}.isOfIntrinsicModule();
    const Contents *contents = isOther ? findContents_(module) : nullptr;
    return contents && contents->generics.contains(name) ? &contents->generics.at(name) : nullptr;
  }

  /// Flang finds a specific twice if two modules list it in generics of their own. So the generics that this
  /// one was made from are imported, and only the specifics that they lack are listed.
  std::string declareGeneric(const std::string &name, const Generic &generic) {
    publicNames_.insert(name);
    std::set<std::string> origins{generic.module};
    for (const Entity &specific : generic.specifics) {
      origins.insert(specific.module);
      if (specific.isOfIntrinsicModule()) import(name, {specific.module, name});
    }
    for (const std::string &origin : origins)
      if (const Generic *part = genericOf(origin, name);
          part && std::ranges::includes(generic.specifics, part->specifics))
        import(name, {origin, name});

    // Importing a type or a procedure also imports the generic that shares its name.
    std::set<Entity> imported;
    for (auto [entry, last] = imports_.equal_range(name); entry != last; ++entry)
      if (const Generic *part = genericOf(entry->second.module, entry->second.name))
        imported.insert(part->specifics.begin(), part->specifics.end());
    std::string text;
    for (const Entity &specific : generic.specifics) {
      if (specific.isOfIntrinsicModule() || imported.contains(specific)) continue;
      import(specific.nameIn(module_), specific);
      text += "procedure::" + specific.nameIn(module_) + "\n";
    }
    return text.empty() ? "" : "interface " + name + "\n" + text + "end interface\n";
  }

  std::string head() {
    std::map<std::string, std::vector<std::string>> lists;
    for (const auto &[name, entity] : imports_) {
      if (!entity.isOfIntrinsicModule()) result_.usedModules.insert(entity.module);
      const std::string nature = entity.isOfIntrinsicModule() ? "use,intrinsic::" : "use ";
      lists[nature + entity.module].push_back(name == entity.name ? name : name + "=>" + entity.name);
    }
    for (const std::string &name : unusableNames_)
      lists["use,intrinsic::iso_c_binding"].push_back(name + "=>c_int," + name + "=>c_ptr");
    std::string text;
    for (const auto &[use, names] : lists) text += use + ",only:" + llvm::join(names, ",") + "\n";
    text += "private\n";
    for (const std::string &name : publicNames_) text += "public::" + name + "\n";
    return text;
  }
};

} // namespace

Synthesis synthesize(const std::string &module, const Contents &contents,
                     const std::set<std::string> &hiddenNames, const FindContents &findContents) {
  return Synthesizer(module, contents, findContents).run(hiddenNames);
}

} // namespace f90cuda::modfile
