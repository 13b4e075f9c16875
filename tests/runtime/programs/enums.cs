// Enums of every width: names, flags, parsing, comparison, and use as keys.
using System;
using System.Collections.Generic;

enum Day { Monday = 1, Tuesday, Wednesday, Sunday = 7 }

[Flags]
enum Access : byte { None = 0, Read = 1, Write = 2, Run = 128, Edit = Read | Write }

enum Tilt : sbyte { Left = -128, Level = 0, Right = 127 }

enum Port : ushort { Web = 80, Last = 65535 }

enum Distance : long { Behind = -1, Near = 1, Far = 1L << 40 }

enum Mask : ulong { Bottom = 1, Top = 1UL << 63 }

static class Enums
{
    static void Describe<T>() where T : struct
    {
        Console.Write(typeof(T).Name + ":" + Enum.GetUnderlyingType(typeof(T)).Name);
        foreach (T value in Enum.GetValues(typeof(T))) Console.Write(" {0}={0:D}/{0:X}", value);
        Console.WriteLine();
    }

    static void Main()
    {
        Describe<Day>();
        Describe<Access>();
        Describe<Tilt>();
        Describe<Port>();
        Describe<Distance>();
        Describe<Mask>();

        Day day = Day.Monday;
        Console.WriteLine(++day + " " + (day + 3) + " " + (Day.Sunday - day));
        Access access = Access.Edit | Access.Run;
        Console.WriteLine(access + "; " + (access & ~Access.Write) + "; " + (Access)64);
        Console.WriteLine(access.HasFlag(Access.Run) + " " + Access.Read.HasFlag(Access.Edit));

        Console.WriteLine((int)(Access)Enum.Parse(typeof(Access), "Read, Run"));
        Console.WriteLine(Enum.TryParse("sunday", true, out day) + " " + day);
        Console.WriteLine(Enum.TryParse("Someday", out day) + " " + day);
        Console.WriteLine(Enum.IsDefined(typeof(Day), 4) + " " + Enum.ToObject(typeof(Tilt), -128));
        Console.WriteLine(string.Join("|", Enum.GetNames(typeof(Port))));

        Console.WriteLine(Tilt.Left.CompareTo(Tilt.Right) + " " + Mask.Top.CompareTo(Mask.Bottom));
        Console.WriteLine(Day.Monday.Equals(1) + " " + Day.Monday.Equals(Day.Monday));
        Console.WriteLine(Convert.ToInt64(Distance.Far) + " " + Port.Web.GetTypeCode());

        var angles = new Dictionary<Tilt, int> { [Tilt.Left] = -45, [Tilt.Right] = 45 };
        var lengths = new Dictionary<Distance, string> { [Distance.Far] = "far" };
        Console.WriteLine(angles[Tilt.Left] + " " + angles.ContainsKey(Tilt.Level));
        Console.WriteLine(lengths[Distance.Far] + " " + lengths.ContainsKey(0));
        Tilt[] tilts = { Tilt.Right, Tilt.Left, Tilt.Level };
        Array.Sort(tilts);
        Console.WriteLine(string.Join(" ", tilts) + " " + Array.IndexOf(tilts, Tilt.Right));
    }
}
