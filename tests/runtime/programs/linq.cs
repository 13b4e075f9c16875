// LINQ to objects: queries, grouping, joins, aggregates and deferred execution.
using System;
using System.Collections.Generic;
using System.Linq;

class Part
{
    public int Id, Pins;
    public string Name, Family;
    public decimal Price;
}

static class Linq
{
    static readonly Part[] Parts = {
        new Part { Id = 1, Name = "sram", Family = "memory", Pins = 22, Price = 1.20m },
        new Part { Id = 2, Name = "rom", Family = "memory", Pins = 24, Price = 0.95m },
        new Part { Id = 3, Name = "nand", Family = "logic", Pins = 14, Price = 0.15m },
        new Part { Id = 4, Name = "latch", Family = "logic", Pins = 20, Price = 0.40m },
        new Part { Id = 5, Name = "timer", Family = "analog", Pins = 8, Price = 0.40m },
    };

    static void Show<T>(IEnumerable<T> items) => Console.WriteLine(string.Join("; ", items));

    static void Main()
    {
        var orders = new[] { 1, 3, 3, 5, 1, 2 }.Select((id, i) => new { Part = id, Count = 10 * i + 1 });
        Show(from part in Parts where part.Pins > 10 orderby part.Price descending, part.Id select part.Name);
        Show(from part in Parts group part by part.Family into family
             select new { family.Key, Mean = family.Average(p => p.Pins), Top = family.Max(p => p.Price) });
        Show(from order in orders join part in Parts on order.Part equals part.Id
             let cost = order.Count * part.Price select part.Name + "=" + cost);
        Show(from part in Parts join order in orders on part.Id equals order.Part into sold
             select sold.Sum(order => order.Count));
        Show(from a in Enumerable.Range(1, 13) from b in Enumerable.Range(a, 14 - a)
             where Math.Sqrt(a * a + b * b) % 1 == 0 select new { a, b });

        int[] digits = { 3, 1, 4, 1, 5, 9, 2, 6, 5, 3 };
        Show(digits.Distinct().Reverse());
        Show(digits.Skip(2).TakeWhile(d => d < 9).Concat(Enumerable.Repeat(0, 2)));
        Show(digits.Except(new[] { 1, 5 }).Union(new[] { 7, 3 }));
        Show(digits.Zip(digits.Skip(1), (a, b) => b - a));
        Show(digits.ToLookup(d => d % 3)[0]);
        Show(new object[] { 1, "a", 2.0, 3, null }.OfType<int>());
        Show(Parts.ToDictionary(p => p.Name, p => p.Pins).OrderBy(p => p.Key, StringComparer.Ordinal));
        Console.WriteLine(digits.Aggregate(0L, (n, d) => n * 10 + d) + " " + digits.Any(d => d > 8));
        Console.WriteLine(new { A = 1, B = "x" }.Equals(new { A = 1, B = "x" }));

        int calls = 0;
        var lazy = digits.Where(d => { calls++; return d > 4; });
        Console.WriteLine(calls + " " + lazy.First() + " " + calls + " " + lazy.Count() + " " + calls);
        try
        {
            digits.Single(d => d == 5);
        }
        catch (InvalidOperationException e)
        {
            Console.WriteLine(e.Message);
        }
    }
}
