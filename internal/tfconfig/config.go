// Package tfconfig finds where the value of a resource's argument is written:
// in the resource block, or in a file that the configuration reads.
//
// It has a small evaluator for the keys and paths on the way. What that cannot
// evaluate is reported and never guessed.
package tfconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfplan"
)

// Config is an initialised root module with the modules that it calls.
type Config struct {
	// Dir is the root module's directory, and DataDir is its .terraform. Both are absolute.
	Dir, DataDir string

	plan       *tfplan.Plan
	isOpenTofu func() (bool, error)
	read       func(path string) ([]byte, error)
	// modules are keyed as in modules.json: by the names of their calls, joined by dots.
	modules   map[string]*module
	saved     map[string]string
	functions map[string]function.Function
	root      *instance
	instances map[*tfplan.Resource]*instance
}

// A module is the content of one directory.
type module struct {
	// dir is as path.module gives it.
	dir    string
	locals map[string]hclsyntax.Expression
	// blocks are keyed by type and labels, such as "resource.envai_agent.lead".
	blocks map[string]*block
}

// A block has the arguments that count after override files are applied.
type block struct {
	syntax    *hclsyntax.Block
	arguments map[string]hclsyntax.Expression
}

// Load reads the configuration that the plan was made from. It calls isOpenTofu
// only if there is a .tofu file.
func Load(dir string, plan *tfplan.Plan, isOpenTofu func() (bool, error)) (*Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The CLI resolves ".." from the real directory, not from a link to it.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	return load(dir, plan, isOpenTofu, os.ReadFile)
}

// Reload returns the configuration as it is with other versions of its files.
func (c *Config) Reload(read func(path string) ([]byte, error)) (*Config, error) {
	return load(c.Dir, c.plan, c.isOpenTofu, read)
}

func load(dir string, plan *tfplan.Plan, isOpenTofu func() (bool, error), read func(string) ([]byte, error)) (*Config, error) {
	c := &Config{
		Dir: dir, plan: plan, isOpenTofu: isOpenTofu, read: read,
		modules: map[string]*module{}, saved: map[string]string{}, instances: map[*tfplan.Resource]*instance{},
	}
	c.DataDir = c.Abs(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	c.functions = c.newFunctions()

	dirs, err := c.moduleDirs()
	if err != nil {
		return nil, err
	}
	byDir := map[string]*module{}
	for key, dir := range dirs {
		if byDir[dir] == nil {
			if byDir[dir], err = c.loadModule(dir); err != nil {
				return nil, err
			}
		}
		c.modules[key] = byDir[dir]
	}
	c.addInstances()
	return c, nil
}

// Abs resolves a path as the configuration's functions do: from the root module.
func (c *Config) Abs(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// ReadFile returns a file as it was when it was first read.
func (c *Config) ReadFile(path string) (string, error) {
	if text, ok := c.saved[path]; ok {
		return text, nil
	}
	content, err := c.read(path)
	if err != nil {
		return "", err
	}
	c.saved[path] = string(content)
	return c.saved[path], nil
}

// moduleDirs reads the list of modules that init has written.
func (c *Config) moduleDirs() (map[string]string, error) {
	dirs := map[string]string{"": "."}
	path := filepath.Join(c.DataDir, "modules", "modules.json")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return dirs, nil
	} else if err != nil {
		return nil, err
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if err := json.Unmarshal(content, &manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, installed := range manifest.Modules {
		dirs[installed.Key] = installed.Dir
	}
	return dirs, nil
}

func (c *Config) loadModule(dir string) (*module, error) {
	m := &module{dir: dir, locals: map[string]hclsyntax.Expression{}, blocks: map[string]*block{}}
	names, err := c.configFiles(c.Abs(dir))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		path := filepath.Join(c.Abs(dir), name)
		text, err := c.ReadFile(path)
		if err != nil {
			return nil, err
		}
		// Ranges are offsets into the plain text, which is what gets edited. A file
		// in newer syntax than this parser knows still gives the blocks before it.
		file, _ := hclsyntax.ParseConfig([]byte(rules.UnifyFile(text)), path, hcl.InitialPos)
		for _, syntax := range file.Body.(*hclsyntax.Body).Blocks {
			m.add(syntax)
		}
	}
	return m, nil
}

// configFiles lists a module's files in the order in which they apply: override files last.
func (c *Config) configFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // modules.json keeps modules that are no longer called
		return nil, err
	}
	byStem := map[string]string{}
	for _, entry := range entries {
		name, extension := entry.Name(), filepath.Ext(entry.Name())
		read := extension == ".tf"
		if extension == ".tofu" { // it sorts after the .tf file that it replaces
			if read, err = c.isOpenTofu(); err != nil {
				return nil, err
			}
		}
		if read && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			byStem[strings.TrimSuffix(name, extension)] = name
		}
	}
	var primary, overrides []string
	for stem, name := range byStem {
		if stem == "override" || strings.HasSuffix(stem, "_override") {
			overrides = append(overrides, name)
		} else {
			primary = append(primary, name)
		}
	}
	slices.Sort(overrides)
	return append(primary, overrides...), nil
}

func (m *module) add(syntax *hclsyntax.Block) {
	arguments := m.locals
	if syntax.Type != "locals" {
		key := strings.Join(append([]string{syntax.Type}, syntax.Labels...), ".")
		if m.blocks[key] == nil {
			m.blocks[key] = &block{syntax: syntax, arguments: map[string]hclsyntax.Expression{}}
		}
		arguments = m.blocks[key].arguments
	}
	for name, attribute := range syntax.Body.Attributes {
		arguments[name] = attribute.Expr
	}
}
