// Call truth for a Go module, from go/types.
//
//	GO111MODULE=off go run bench/oracles/go_calls.go FOLDER IMPORT_PATH
//
// Dependencies are read as source from GOPATH. Missing ones are tolerated, and calls into them go unjudged.
// So do conversions, and calls of variables and fields.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type row struct {
	place
	Name    string  `json:"name"`
	Targets []place `json:"targets"`
}

// An oracle is also the importer of the packages that it checks.
type oracle struct {
	root     string
	module   string
	files    *token.FileSet
	imported map[string]*types.Package // by folder
	info     *types.Info
	output   *json.Encoder
}

func (o *oracle) Import(path string) (*types.Package, error) {
	return o.ImportFrom(path, "", 0)
}

func (o *oracle) ImportFrom(path, from string, _ types.ImportMode) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	found, err := o.find(path, from)
	if err != nil {
		return nil, err
	}
	if o.imported[found.Dir] == nil {
		config := types.Config{Importer: o, IgnoreFuncBodies: true, Error: func(error) {}}
		// With errors, the package still has all that could be checked.
		o.imported[found.Dir], _ = config.Check(path, o.files, o.parse(found.Dir, found.GoFiles), o.info)
	}
	return o.imported[found.Dir], nil
}

func (o *oracle) find(path, from string) (*build.Package, error) {
	if strings.HasPrefix(path+"/", o.module+"/") {
		return build.ImportDir(o.root+strings.TrimPrefix(path, o.module), 0)
	}
	return build.Import(path, from, 0)
}

func (o *oracle) parse(folder string, names []string) []*ast.File {
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(o.files, filepath.Join(folder, name), nil, 0)
		if err != nil {
			warn(err)
			continue
		}
		files = append(files, file)
	}
	return files
}

func (o *oracle) printFolder(folder string) {
	// A folder without Go files gives an error and a package without files.
	found, _ := build.ImportDir(folder, 0)
	path := o.module + strings.TrimPrefix(folder, o.root)
	o.printPackage(path, o.parse(folder, append(found.GoFiles, found.TestGoFiles...)))
	o.printPackage(path+"_test", o.parse(folder, found.XTestGoFiles))
}

func (o *oracle) printPackage(path string, files []*ast.File) {
	config := types.Config{Importer: o, Error: warn}
	_, _ = config.Check(path, o.files, files, o.info)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if call, isCall := node.(*ast.CallExpr); isCall {
				o.printCall(lastName(call.Fun))
			}
			return true
		})
	}
}

func (o *oracle) printCall(name *ast.Ident) {
	switch callee := o.info.Uses[name].(type) {
	case *types.Func, *types.Builtin:
		site, _ := o.locate(name.Pos())
		targets := []place{}
		if target, isOurs := o.locate(callee.Pos()); isOurs {
			targets = append(targets, target)
		}
		if err := o.output.Encode(row{site, name.Name, targets}); err != nil {
			log.Fatal(err)
		}
	}
}

func (o *oracle) locate(offset token.Pos) (found place, isOurs bool) {
	position := o.files.PositionFor(offset, false)
	prefix := o.root + "/"
	return place{strings.TrimPrefix(position.Filename, prefix), position.Line}, strings.HasPrefix(position.Filename, prefix)
}

// lastName gives the last identifier of `a` or `x.a`, and nil for anything else.
func lastName(expression ast.Expr) *ast.Ident {
	switch form := expression.(type) {
	case *ast.Ident:
		return form
	case *ast.SelectorExpr:
		return form.Sel
	case *ast.ParenExpr:
		return lastName(form.X)
	}
	return nil
}

func warn(err error) {
	fmt.Fprintln(os.Stderr, err)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: go run go_calls.go FOLDER IMPORT_PATH")
	}
	root, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	build.Default.CgoEnabled = false
	o := &oracle{
		root:     root,
		module:   os.Args[2],
		files:    token.NewFileSet(),
		imported: map[string]*types.Package{},
		info:     &types.Info{Uses: map[*ast.Ident]types.Object{}},
		output:   json.NewEncoder(os.Stdout),
	}
	err = filepath.WalkDir(root, func(folder string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			o.printFolder(folder)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
