module example.com/plotted

go 1.22
