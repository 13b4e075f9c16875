// Rectangular arrays of numbers, references and structs, some with lower bounds.
using System;

struct Tile
{
    public string Owner;
    public short Height;
}

static class MultidimensionalArrays
{
    static double[,] Multiply(double[,] a, double[,] b)
    {
        var product = new double[a.GetLength(0), b.GetLength(1)];
        for (int i = 0; i < a.GetLength(0); i++)
            for (int j = 0; j < b.GetLength(1); j++)
                for (int k = 0; k < a.GetLength(1); k++) product[i, j] += a[i, k] * b[k, j];
        return product;
    }

    static void Describe(Array array)
    {
        Console.Write(array.GetType() + " of " + array.Length);
        for (int d = 0; d < array.Rank; d++)
            Console.Write(" " + array.GetLowerBound(d) + ".." + array.GetUpperBound(d));
        foreach (object item in array) Console.Write(" " + item);
        Console.WriteLine();
    }

    static void Try(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }

    static void Main()
    {
        Describe(Multiply(new[,] { { 1, 2, 3.5 }, { 4, 5, 6 } }, new double[,] { { 1, 0 }, { 2, 1 }, { 0, -2 } }));
        var cube = new byte[2, 3, 2];
        for (int i = 0; i < 12; i++) cube[i / 6, i / 2 % 3, i % 2] = (byte)(i * 23);
        var copy = (byte[,,])cube.Clone();
        Array.Clear(cube, 3, 4);
        Describe(cube);
        Describe(copy);
        Describe(new int[3, 0]);

        var map = new Tile[2, 2];
        map[1, 0].Owner = "p" + 1;
        map[1, 0].Height -= 3;
        map[0, 1] = map[1, 0];
        GC.Collect();
        Console.WriteLine(map[0, 1].Owner + " " + map[0, 1].Height);

        var years = (long[,])Array.CreateInstance(typeof(long), new[] { 2, 3 }, new[] { 1999, -1 });
        years[2000, -1] = 1L << 35;
        years.SetValue(7, 1999, 1);
        Describe(years);
        object[,] names = new string[1, 2] { { "a", "b" } };
        Describe(names);
        Try(() => years[0, 0] = 1);
        Try(() => cube[0, 3, 0] = 1);
        Try(() => names[0, 0] = 1);
        Try(() => cube.GetLength(3));
    }
}
