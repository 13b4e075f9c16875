// Parts of the class library that lean hard on the runtime: Regex, BigInteger, Span and Memory.
using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Show;

static class Program {
    static unsafe void Spans() {
        int* cells = stackalloc int[6];
        var stack = new Span<int>(cells, 6);
        for (int i = 0; i < stack.Length; i++)
            stack[i] = i * i;
        stack.Slice(1, 4).Reverse();
        Console.WriteLine(Text(stack.ToArray()) + stack.IndexOf(9) + Text(MemoryMarshal.AsBytes(stack.Slice(1, 1)).ToArray()));
        var names = new Memory<string>(new[] {"a", "b", "c", "d"});
        Span<string> middle = names.Slice(1, 2).Span;
        GC.Collect();
        middle.Fill(new string('x', 2));
        names.Slice(0, 2).CopyTo(names.Slice(2));
        Console.WriteLine(Text(names.ToArray()) + int.Parse(" 300 pins".AsSpan().Trim().Slice(0, 3)));
    }

    static void Main() {
        foreach (var options in new[] {RegexOptions.None, RegexOptions.Compiled | RegexOptions.IgnoreCase}) {
            var score = new Regex(@"(?<name>\p{Lu}\w+):\s*(?<pins>\d+|X)(?!\d*%)", options);
            It(() => score.Matches("Ann: 12, bob:x, Émile: X, Cy: 50%").Cast<Match>().Select(m => m.Groups["name"] + "=" + m.Groups["pins"]));
            It(() => Regex.Replace("2001-02-03 aAb", @"(\d+)-(\d+)-(\d+)|(a)\4", "$3/$2/$1", options));
            It(() => Regex.Split("a(b(c)d)e", @"\((?>[^()]+|\((?<n>)|\)(?<-n>))*(?(n)(?!))\)", options));
        }
        BigInteger factorial = Enumerable.Range(1, 40).Aggregate(BigInteger.One, (a, n) => a * n);
        It(() => All(factorial, factorial.ToString("x"), factorial / BigInteger.Pow(7, 20), (double)factorial, -factorial >> 100));
        It(() => BigInteger.ModPow(3, factorial, BigInteger.Parse("170141183460469231731687303715884105727")));
        It(() => All(new Complex(1, 2) * Complex.ImaginaryOne, Vector3.Cross(Vector3.UnitX, Vector3.UnitY)));
        Spans();
    }
}
