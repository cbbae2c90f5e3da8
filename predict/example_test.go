package predict_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path"
	"strings"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/predict"
)

// chain returns the graph of some operations, one after another.
func chain(ops string) *cfg.Graph {
	g := &cfg.Graph{Name: ops}
	for i, op := range strings.Fields(ops) {
		g.Nodes = append(g.Nodes, cfg.Node{Op: op, Family: cfg.FamilyOf(op)})
		if i > 0 {
			g.Flow = append(g.Flow, cfg.Edge{From: i - 1, To: i})
		}
	}
	return g
}

func ExampleTrain() {
	data := &predict.Dataset{Relations: []string{"additive"}}
	for _, end := range []string{"return", "store", "convert return", "store return"} {
		data.Examples = append(data.Examples,
			predict.Example{Graph: chain("param load add " + end), Labels: []predict.Label{predict.Holds}},
			predict.Example{Graph: chain("param load neg " + end), Labels: []predict.Label{predict.Violated}})
	}
	ctx := context.Background()
	model, _, err := predict.Train(ctx, data, predict.Paper, predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	functions, err := model.Predict(ctx, []*cfg.Graph{chain("load add add return"), chain("load neg sub return")}, predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range functions {
		fmt.Printf("%s: %v\n", f.Name, f.Relations[0].Predicted)
	}
	// Output:
	// load add add return: true
	// load neg sub return: false
}

func ExampleModel_Packages() {
	ctx := context.Background()
	graphs, _, err := predict.Query{Patterns: []string{"./testdata/known"}}.Graphs(ctx)
	if err != nil {
		log.Fatal(err)
	}
	labels, err := os.ReadFile("testdata/known/labels.csv")
	if err != nil {
		log.Fatal(err)
	}
	data, err := predict.ReadLabels("labels.csv", bytes.NewReader(labels), graphs)
	if err != nil {
		log.Fatal(err)
	}
	model, _, err := predict.Train(ctx, data, predict.Paper, predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := model.Packages(ctx, predict.Query{Patterns: []string{"./testdata/unknown"}}, predict.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Functions {
		for _, p := range f.Relations {
			fmt.Println(path.Base(f.Name), p.Relation, p.Predicted)
		}
	}
	// Output:
	// unknown.SumOfCubes permutative true
	// unknown.Penultimate permutative false
}
