package gofile

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
)

// ReadFuncs returns the source of each function in a generated file, by name,
// and takes over the file's imports. A file that does not exist has none.
func (s *Scope) ReadFuncs(name string) (map[string]string, error) {
	src, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(src) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, src, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name == nil {
			spec.Name = ast.NewIdent(path.Base(importPath))
		}
		s.Import(importPath, spec.Name.Name)
	}
	funcs := map[string]string{}
	for _, d := range file.Decls {
		if decl, ok := d.(*ast.FuncDecl); ok {
			start := decl.Pos()
			if decl.Doc != nil {
				start = decl.Doc.Pos()
			}
			funcs[decl.Name.Name] = string(src[start-file.FileStart : decl.End()-file.FileStart])
		}
	}
	return funcs, nil
}
