using System;
using System.Collections.Generic;

enum Colour : short { Red = -1, Green }
struct Padded { public byte A; public long B; public short C; }
class Base { public bool Flag; public int Count { get; set; } }
class Derived : Base { public double Ratio; public Derived Next; }
class Outer<T> { public struct Inner { public T Item; } public static T Shared; }

class Program
{
    static Derived chain;

    static int Sum(int n, ref int total)
    {
        total += n;
        return n == 0 ? 0 : Sum(n - 1, ref total);
    }

    static void Main(string[] args)
    {
        Colour colour = Colour.Red, odd = (Colour)7;
        string text = "a\"\n\u001b[2J\0é😀</script>";
        char letter = '\'';
        float third = 1f / 3;
        decimal price = -0.050m;
        long? some = long.MinValue, none = null;
        var inner = new Outer<string>.Inner { Item = "x" };
        var grid = new Padded[2, 3];
        grid[1, 2].B = 5;
        var list = new List<int> { 1, 2, 3 };
        Outer<long>.Shared = 9;
        for (int i = 0; i < 50; i++) {
            chain = new Derived { Next = chain, Count = i };
        }
        int captured = 4;
        Action bump = () => captured++;
        bump();
        int total = 0;
        Sum(60, ref total);
        for (int j = 0; j < 5; j++) total++;
        if (args.Length > 0)
            throw new InvalidOperationException(args[0]);
    }
}
