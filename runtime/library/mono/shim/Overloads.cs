// Calls that are as old as .NET, but which the compiler now binds to a closer overload.
using System;
using System.Threading.Tasks;

namespace Tenpin.Shim
{
    class TimeSpanAdditions
    {
        const long TicksPerMicrosecond = 10;

        public static TimeSpan FromDays(int days) => FromTicks((decimal)days * TimeSpan.TicksPerDay);
        public static TimeSpan FromHours(int hours) => FromTicks((decimal)hours * TimeSpan.TicksPerHour);
        public static TimeSpan FromMinutes(long minutes) => FromTicks((decimal)minutes * TimeSpan.TicksPerMinute);
        public static TimeSpan FromSeconds(long seconds) => FromTicks((decimal)seconds * TimeSpan.TicksPerSecond);
        public static TimeSpan FromMilliseconds(long milliseconds) => FromMilliseconds(milliseconds, 0);
        public static TimeSpan FromMilliseconds(long milliseconds, long microseconds) =>
            FromTicks((decimal)milliseconds * TimeSpan.TicksPerMillisecond + (decimal)microseconds * TicksPerMicrosecond);

        static TimeSpan FromTicks(decimal ticks)
        {
            if (ticks < long.MinValue || ticks > long.MaxValue)
                throw new ArgumentOutOfRangeException(null, "The duration is too long for a TimeSpan.");
            return new TimeSpan((long)ticks);
        }
    }

    partial class TaskAdditions
    {
        public static Task<Task> WhenAny(Task first, Task second) => Task.WhenAny(new[] { first, second });
        public static Task<Task<T>> WhenAny<T>(Task<T> first, Task<T> second) => Task.WhenAny(new[] { first, second });
    }
}
