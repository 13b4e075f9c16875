// IEEE 754 arithmetic at its edges: signed zeros, infinities, NaN, denormals and rounding.
using System;

static class FloatingPoint
{
    // The sign and payload of a NaN are the host's business.
    static string Show(double x) =>
        double.IsNaN(x) ? "NaN" : BitConverter.DoubleToInt64Bits(x).ToString("X");

    static string Branches(double a, double b)
    {
        string taken = "";
        if (a < b) taken += "<";
        if (a <= b) taken += "l";
        if (a == b) taken += "=";
        if (a != b) taken += "!";
        if (!(a < b)) taken += "G";
        if (!(a >= b)) taken += "L";
        return taken;
    }

    static void Doubles(double a, double b) =>
        Console.WriteLine(string.Join(" ", Show(a + b), Show(a - b), Show(a * b), Show(a / b),
                                      Show(a % b), Branches(a, b), a > b, a >= b, a.CompareTo(b)));

    static void Singles(float a, float b) =>
        Console.WriteLine(string.Join(" ", Show((float)(a + b)), Show((float)(a * b)),
                                      Show((float)(a / b)), Show((float)(a % b)), Show(-a), a < b, a == b));

    static void Main()
    {
        double[] doubles = {
            -0.0, 0.1, -5.5, double.Epsilon, double.MaxValue, double.PositiveInfinity, double.NaN
        };
        foreach (double a in doubles)
            foreach (double b in doubles) Doubles(a, b);

        float[] singles = { 0f, 0.1f, -16777216f, float.MaxValue, float.NaN };
        foreach (float a in singles)
            foreach (float b in singles) Singles(a, b);

        float total = 0;
        for (int i = 0; i < 100; i++) total += 0.01f;
        Console.WriteLine(total.ToString("R") + " " + (doubles[1] + 0.2).ToString("R"));

        foreach (double x in new[] { -2.5, -0.4, 0.5, 1.5, 2.675 })
            Console.WriteLine(string.Join(" ", Math.Floor(x), Math.Ceiling(x), Math.Round(x),
                                          Math.Round(x, MidpointRounding.AwayFromZero),
                                          Math.Round(x, 2), Math.Truncate(x), Math.Abs(x), Math.Sign(x)));

        double[] results = {
            Math.Sqrt(2), Math.Sqrt(-1), Math.Pow(2, 0.5), Math.Pow(0, 0), Math.Exp(1), Math.Log(0),
            Math.Log10(1000), Math.Log(8, 2), Math.Sin(1), Math.Cos(1), Math.Tan(1), Math.Asin(0.5),
            Math.Acos(0.5), Math.Atan(1), Math.Atan2(-1, -1), Math.Sinh(1), Math.Cosh(1), Math.Tanh(1),
            Math.IEEERemainder(11, 3), Math.Max(1, double.NaN), Math.Abs(-1.5f)
        };
        foreach (double result in results) Console.WriteLine(result.ToString("G12"));
    }
}
