// Text to numbers, dates and other values, with the errors that bad text gives.
using System;
using System.Globalization;

static class Parsing
{
    static void Each(string type, Func<string, object> parse, params string[] texts)
    {
        foreach (string text in texts)
        {
            Console.Write(type + " '" + text + "' -> ");
            try
            {
                Console.WriteLine(parse(text));
            }
            catch (Exception e)
            {
                Console.WriteLine(e.GetType().Name + ": " + e.Message);
            }
        }
    }

    static void Integers()
    {
        Each("int", s => int.Parse(s), "0", " -17 ", "+5", "2147483647", "2147483648", "1.0", "", null);
        Each("byte", s => byte.Parse(s), "255", "256", "-1");
        Each("long", s => long.Parse(s), "-9223372036854775808", "9223372036854775808");
        Each("ulong", s => ulong.Parse(s), "18446744073709551615");
        Each("hex", s => int.Parse(s, NumberStyles.HexNumber), "ff", "FFFFFFFF", "0x1");
        Each("binary", s => Convert.ToInt32(s, 2), "101101", "102");
        Each("try", s => int.TryParse(s, out int n) + " " + n, "12", "twelve");
    }

    static void Reals()
    {
        Each("double", s => BitConverter.DoubleToInt64Bits(double.Parse(s)).ToString("X"),
             "0.1", "-1e-3", "1,000.5", ".5", "1.7976931348623157E+308", "1e999", "Infinity", "e");
        Each("float", s => float.Parse(s), "3.14159274", "1e-45");
        Each("decimal", s => decimal.Parse(s, NumberStyles.Any), "(12.50)", "1e3");
    }

    static void Others()
    {
        Each("bool", s => bool.Parse(s), "True", " false ", "yes");
        Each("char", s => char.Parse(s), "x", "xy");
        Each("span", s => TimeSpan.Parse(s).TotalMinutes, "1.02:30:00");
        Each("version", s => Version.Parse(s).Minor, "4.7.2");
        Each("base64", s => Convert.FromBase64String(s).Length, "VGVucGlu", "VGV");
        Each("date", s => DateTime.ParseExact(s, "yyyy-MM-dd", CultureInfo.InvariantCulture).DayOfWeek,
             "2000-01-01");
        Each("change", s => Convert.ChangeType(s, typeof(short)), "-300");
    }

    static void Main()
    {
        Integers();
        Reals();
        Others();
    }
}
