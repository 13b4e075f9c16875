// Standard and custom formats, alignment, interpolation and IFormattable.
using System;
using System.Globalization;

struct Temperature : IFormattable
{
    public double Celsius;

    public string ToString(string format, IFormatProvider provider) =>
        format == "F" ? (Celsius * 9 / 5 + 32).ToString("0.0", provider) + "F" : Celsius + "C";
}

static class Formatting
{
    static void Formats(IFormattable value, params string[] formats)
    {
        foreach (string format in formats)
            Console.Write(value.ToString(format, CultureInfo.InvariantCulture) + " | ");
        Console.WriteLine();
    }

    static void Main()
    {
        foreach (int n in new[] { 0, 42, -1234567, int.MinValue })
            Formats(n, "D", "D9", "X", "x4", "N0", "E2", "G3", "#,##0;(#,##0);nil", "000-000");
        Formats(ulong.MaxValue, "D", "X", "N");
        Formats((sbyte)-1, "D3", "X");
        foreach (double x in new[] { 0, 0.5, -1234.5678, 1e15, 1e-5, 1.0 / 3, double.MaxValue })
            Formats(x, "G", "R", "E3", "G4", "0.##e+0");
        Formats(1234.5678, "F0", "F2", "N1", "P1", "C", "#.#", "00000.000");
        Formats(0.1f, "G", "R", "G9");
        Formats(double.NegativeInfinity, "G", "F2");
        Formats(12345.6789m, "G", "F1", "N3", "E1");

        var moment = new DateTime(2004, 2, 29, 13, 5, 9, 42);
        Formats(moment, "yyyy-MM-dd HH:mm:ss.fff", "d", "D", "s", "ddd MMM h tt");
        Formats(moment.AddYears(1).AddDays(1) - moment, "c", "g");
        Formats(TimeSpan.FromSeconds(3725.5), "c", @"hh\:mm");
        Formats(new Guid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), "D", "N");

        var comma = new NumberFormatInfo { NumberDecimalSeparator = ",", NumberGroupSeparator = "." };
        Console.WriteLine(1234567.891.ToString("N2", comma));

        string name = "pins";
        int count = 22;
        var warm = new Temperature { Celsius = 21.5 };
        Console.WriteLine($"[{name,8}] [{name,-8}] [{count,6:X4}] {{{count}}} {warm} {warm:F}");
        Console.WriteLine("{3}{2}{1}{0}{0}", 'a', true, null, 4L);
        Console.WriteLine(Convert.ToString(-22, 2) + " " + Convert.ToString(511, 8));

        foreach (string bad in new[] { "{1}", "{0", "{0:Q}" })
        {
            try
            {
                Console.WriteLine(bad, count);
            }
            catch (FormatException e)
            {
                Console.WriteLine(e.Message);
            }
        }
    }
}
