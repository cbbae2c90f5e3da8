package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/law"
)

func relationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "relations",
		Short: "List the metamorphic relations",
		Long: `Relations lists the changes that check makes to a function's input, and the ways in
which the output may respond to each. The directives //metamorph:holds and
//metamorph:ignore take the name of a relation, a family or a category from this list.`,
		Example: "  metamorph relations | grep scale",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(w, "CATEGORY\tHOLDS WHEN")
			for _, c := range law.Categories() {
				var names []string
				for _, r := range c.Relations {
					names = append(names, r.Name)
				}
				fmt.Fprintf(w, "%s\t%s does\n", c.Name, strings.Join(names, " or "))
			}
			fmt.Fprintln(w, "\nRELATION\tFAMILY\tMEANING")
			for _, r := range law.Catalogue() {
				fmt.Fprintf(w, "%s\t%s\t%v\n", r.Name, r.Family, law.Law{Relation: r})
			}
			return w.Flush()
		},
	}
}
